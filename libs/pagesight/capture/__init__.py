"""Measures real pages in Chromium into a data set, as section 3 of Kikuchi et al. (2021) does for WebForest."""
