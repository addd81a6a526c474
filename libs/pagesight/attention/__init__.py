"""Where visitors look: saliency maps, gaze paths and the answers drawn from them."""
