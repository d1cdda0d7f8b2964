"""Every route of the site."""

from django.urls import include, path

urlpatterns = [
    path("api/", include("judge.server.api.urls")),
    path("", include("judge.server.monitoring.urls")),
    path("", include("judge.server.courses.urls")),
    path("", include("judge.server.web.urls")),
]

handler400 = "judge.server.web.views.errors.bad_request"
handler404 = "judge.server.web.views.errors.not_found"
handler500 = "judge.server.web.views.errors.server_error"
