"""Every route that needs the campaigns."""

from affray.web.routes import bestiary, files, live, lobby, play, prepare, seating, shelf

ROUTERS = [routes.router for routes in (play, live, files, seating, lobby, prepare, bestiary, shelf)]
