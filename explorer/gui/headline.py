"""The one thing that most needs saying about a study as it stands."""

from explorer.gui.state import Desk
from explorer.messages import say
from explorer.study.explain.verdict import Tone, Verdict, judge, outlook, progress


def headline(desk: Desk) -> Verdict:
    setup, moment = desk.setup, desk.runs.moment
    if moment and moment.run.outcome is None:
        return progress(moment.run, desk.runs.playing)
    if setup.obstacle:
        return Verdict(Tone.BAD, say("Cannot train."), setup.obstacle)
    if moment is None:
        preparing = Verdict(Tone.NEUTRAL, say("Preparing the rows…"))
        return outlook(setup.preview) if setup.preview else preparing
    verdict = judge(moment.run.end())
    if setup.matches(moment.run):
        return verdict
    stale = say("{run} used other settings than those now chosen.", run=moment.run.title)
    return Verdict(Tone.NEUTRAL, stale, verdict.sentence, verdict.fix)
