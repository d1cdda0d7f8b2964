"""The settings of the whole site."""

from django.forms import model_to_dict
from django.http import HttpResponse

from judge.server.models import Site
from judge.server.text import gettext as _
from judge.server.web.organiser_forms import SiteForm
from judge.server.web.pages import Visit, Who, page
from judge.server.web.templating import url


@page(Who.ADMINS, "GET", "POST")
def settings(visit: Visit) -> HttpResponse:
    form = SiteForm(initial=model_to_dict(visit.visitor.site), **visit.posted())
    if form.is_valid():
        Site.change(**form.cleaned_data)
        return visit.done(url("organise-site"), _("Saved."))
    return visit.render("organise/site.html", form=form)
