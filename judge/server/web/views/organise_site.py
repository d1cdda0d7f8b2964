"""The settings of the whole site."""

from typing import Any

from django.http import HttpResponse

from judge.server.models import Site
from judge.server.text import gettext as _
from judge.server.web.organiser_forms import SiteForm
from judge.server.web.pages import Visit, Who, page
from judge.server.web.templating import url


@page(Who.ADMINS, "GET", "POST")
def settings(visit: Visit) -> HttpResponse:
    def save(given: dict[str, Any]) -> bool:
        Site.change(**given)
        return True

    initial = {name: getattr(visit.visitor.site, name) for name in SiteForm.base_fields}
    form = SiteForm(initial=initial, **visit.posted())
    if form.attempt(save):
        return visit.done(url("organise-site"), _("Saved."))
    return visit.render("organise/site.html", form=form)
