# For the SearXNG in compose.yaml; see docs/web.md.
use_default_settings: true

search:
  # Without json, SearXNG answers the site with 403.
  formats: [html, json]

server:
  # SearXNG won't start with its own default. Only the site reaches it: replace this before you publish a port.
  secret_key: only-the-site-reaches-this
  limiter: false
  image_proxy: false
