"""PageSight: layout trees, optimised layouts, saliency maps and gaze paths for web builders."""
