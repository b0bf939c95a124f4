"""The service's routes, one module to a resource."""

from . import execute, images, jobs, keys, logs, services, sessions, shell, snapshots, status, vault

MODULES = (execute, jobs, status, keys, services, vault, sessions, shell, snapshots, images, logs)
ROUTES = [route for module in MODULES for route in module.routes.rows]
