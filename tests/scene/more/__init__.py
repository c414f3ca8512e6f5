"""Each module here adds one area's rows to the scene, in `furnish(it, suffix)`."""
