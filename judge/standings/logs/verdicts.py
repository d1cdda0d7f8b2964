"""The names that other systems, and people, give to verdicts."""

from judge.model import Verdict


def _by_name(names: dict[Verdict, str]) -> dict[str, Verdict]:
    return {name: verdict for verdict, spellings in names.items() for name in spellings.split()}


CLICS_VERDICTS = _by_name(
    {
        Verdict.AC: "AC APE",
        Verdict.WA: "WA PE EO IO NO RE",  # RE stands for "rejected"
        Verdict.TLE: "TLE WTL ILE TCO TWA TPE TEO TIO TNO",
        Verdict.MLE: "MLE",
        Verdict.OLE: "OLE",
        Verdict.RTE: "RTE SV IF RCO RWA RPE REO RIO RNO",
        Verdict.CE: "CE CTL",
        Verdict.JE: "JE SE CS",
    }
)

# In lower case, with nothing between the words.
TYPED_VERDICTS = {name.lower(): verdict for name, verdict in CLICS_VERDICTS.items()} | _by_name(
    {
        Verdict.AC: "accepted correct ok yes solved pass passed 정답 맞았습니다",
        Verdict.WA: "wronganswer wrong incorrect rejected fail failed nooutput presentationerror partial "
        "partiallyaccepted 오답 틀렸습니다",
        Verdict.TLE: "timelimitexceeded timelimit tl timeout idlenesslimitexceeded 시간초과",
        Verdict.MLE: "memorylimitexceeded memorylimit ml 메모리초과",
        Verdict.OLE: "outputlimitexceeded outputlimit 출력초과",
        Verdict.RTE: "runtimeerror runerror re rt securityviolation 런타임에러",
        Verdict.CE: "compileerror compilererror compilationerror 컴파일에러",
        Verdict.JE: "judgeerror judgingerror internalerror",
    }
)
TYPED_AS_PENDING = frozenset({"", "pending", "judging", "queued", "running", "waiting", "채점중"})
