"""Every route of the site."""

from django.urls import include, path

from judge.server.monitoring.views import health, metrics

urlpatterns = [
    path("api/", include("judge.server.api.urls")),
    path("health", health, name="health"),
    path("metrics", metrics, name="metrics"),
    path("", include("judge.server.courses.urls")),
    path("", include("judge.server.web.urls")),
]

handler400 = "judge.server.web.views.errors.bad_request"
handler404 = "judge.server.web.views.errors.not_found"
handler500 = "judge.server.web.views.errors.server_error"
