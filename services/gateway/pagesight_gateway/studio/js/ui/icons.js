// Line icons on a 24 px grid.

const circle = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
const rounded = (x, y, w, h, r = 2) =>
  `M${x + r} ${y}h${w - 2 * r}q${r} 0 ${r} ${r}v${h - 2 * r}q0 ${r} ${-r} ${r}` +
  `h${2 * r - w}q${-r} 0 ${-r} ${-r}v${2 * r - h}q0 ${-r} ${r} ${-r}Z`;

export const ICONS = {
  text: "M5 7V5h14v2M12 5v14M9 19h6",
  button: `${rounded(2, 7, 20, 10, 4)}M8 12h8`,
  input: `${rounded(2, 7, 20, 10)}M6 10v4`,
  image: `${rounded(3, 4, 18, 16)}M3 17l5-5 4 4 3-3 6 5${circle(15.5, 8.5, 1)}`,
  graphic: "M12 3l2.7 5.8 6.3.8-4.6 4.3 1.2 6.3-5.6-3.1-5.6 3.1 1.2-6.3L3 9.6l6.3-.8Z",
  container: rounded(3, 4, 18, 16),
  desktop: `${rounded(3, 4, 18, 12)}M9 20h6M12 16v4`,
  tablet: `${rounded(5, 3, 14, 18)}M11 18h2`,
  phone: `${rounded(7, 3, 10, 18)}M11 18h2`,
  undo: "M9 14 4 9l5-5M4 9h10a5.5 5.5 0 0 1 0 11h-3",
  redo: "M15 14l5-5-5-5M20 9H10a5.5 5.5 0 0 0 0 11h3",
  open: "M3 7q0-2 2-2h4l2 2h8q2 0 2 2v8q0 2-2 2H5q-2 0-2-2Z",
  download: "M12 4v11M7 11l5 5 5-5M5 20h14",
  terminal: "M5 7l5 5-5 5M12 18h7",
  compare: `${rounded(3, 5, 7.5, 14)}${rounded(13.5, 5, 7.5, 14)}`,
  help: `${circle(12, 12, 9)}M9.5 9.5a2.5 2.5 0 1 1 3.6 2.2q-1.1.6-1.1 1.8M12 17v.01`,
  design: "M5 4l14 7-6 2-2 6Z",
  heatmap: "M12 3c1 4 6 6 6 12a6 6 0 0 1-12 0c0-2 1-4 3-5 0 2 1 3 2 3 1-3-1-6 1-10Z",
  fog: "M4 8h11M18 8h2M4 12h3M10 12h10M4 16h9M16 16h4",
  gaze: `${circle(6, 17, 2.5)}${circle(11, 6, 2.5)}${circle(19, 14, 2)}M7 14.5l3-6M13 8l4.5 4.5`,
  lock: `${rounded(5, 11, 14, 9)}M8 11V8a4 4 0 0 1 8 0v3`,
  group: `M4 8V4h4M16 4h4v4M20 16v4h-4M8 20H4v-4${rounded(9, 9, 6, 6, 1)}`,
  front: "M12 19V8M7 12l5-5 5 5M5 4h14",
  back: "M12 5v11M7 12l5 5 5-5M5 20h14",
  copy: `${rounded(8, 8, 12, 12)}M4 15V6q0-2 2-2h9`,
  remove: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  target: `${circle(12, 12, 8)}${circle(12, 12, 3)}`,
  shuffle: "M20 11a8 8 0 0 0-14.5-3.5M4 13a8 8 0 0 0 14.5 3.5M5 3v5h5M19 21v-5h-5",
  search: `${circle(11, 11, 6.5)}M16 16l4.5 4.5`,
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  close: "M6 6l12 12M18 6 6 18",
  chevron: "M7 10l5 5 5-5",
  good: `${circle(12, 12, 9)}M8 12.5l3 3 5-6`,
  note: `${circle(12, 12, 9)}M12 11v5M12 8v.01`,
  warning: "M12 4 2.5 20h19ZM12 10v4M12 17v.01",
};
