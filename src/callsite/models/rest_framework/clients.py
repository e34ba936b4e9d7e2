"""The test clients of Django REST framework, which are Django's own at heart, and its `reverse`."""

from callsite.models.clients import Call, Client
from callsite.models.django.clients import ROLE, expected_redirect, members_of, reversal
from callsite.schema.vocabulary import Manner

_CASES = [f"API{kind}TestCase" for kind in ("", "Simple", "Transaction", "LiveServer")]

TEST_CLIENT = Client(
    "rest_framework",
    ("rest_framework.test", "adrf.test"),
    (
        Call(f"APIClient AsyncAPIClient {members_of(_CASES, 'client async_client client_class')}", makes=ROLE),
        Call("RequestsClient", makes="requests"),
        Call(members_of(_CASES, "assertRedirects"), read=expected_redirect),
    ),
    Manner.IN_PROCESS,
)
URLS = Client(
    "rest_framework",
    ("rest_framework.reverse",),
    (Call("reverse reverse_lazy", read=reversal, gives_url=True),),
    Manner.LINK,
)
