"""What can happen: outcome tables, grids, world files and the catalog."""
