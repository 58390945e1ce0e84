"""The package, the image and the chart, and a cluster to install them on."""
