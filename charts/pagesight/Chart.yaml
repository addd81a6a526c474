apiVersion: v2
name: pagesight
description: Layout trees, optimised layouts, saliency maps and gaze paths for web builders
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.27.0-0"
