"""The brushes that paint terrain, scattered instances, voxels and tiles."""
