"""The service's routes, one module to a resource."""

from . import execute, jobs, keys, status

ROUTES = [route for module in (execute, jobs, keys, status) for route in module.routes.rows]
