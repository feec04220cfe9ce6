"""The REST API. Views validate, then call an action; bodies come from `threads.log.shapes`."""
