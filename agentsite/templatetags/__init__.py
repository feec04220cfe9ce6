"""Tags for the site's own templates."""
