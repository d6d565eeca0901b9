"""The story as one character has it: the scenes that they were in, what befell them elsewhere, and news of deaths."""

from itertools import groupby

from storygraph.engine.graph.moments import BIBLE_TOLD, LANE_SPAN, SCENE_SPAN, Lane
from storygraph.engine.lookup.vantage import Vantage
from storygraph.engine.views.atlas import Atlas

_FELT = ("relates", "gets", "learns", "forgets", "dies", "revives")


def scenes_witnessed(atlas: Atlas, who: str) -> set[str]:
    rows = atlas.index.scenes
    return {key for key, cast in atlas.on_stage.items() if who in cast or rows[key]["pov"] == who}


def as_witnessed(atlas: Atlas, vantage: Vantage, who: str) -> Vantage:
    """The usual queries then answer as that character would, who may have missed a death or a theft."""
    index, present = atlas.index, scenes_witnessed(atlas, who)
    starts = {row["at"]: key in present for key, row in index.scenes.items()}
    # A flashback's own backstory has a lane to itself.
    flashbacks = ((key, row) for key, row in index.scenes.items() if row["tense"] == "flashback")
    starts |= {Lane.AFTERWORD * LANE_SPAN + row["told"]: key in present for key, row in flashbacks}
    starts[BIBLE_TOLD] = True
    spans = []
    for seen, run in groupby(sorted(starts), key=lambda at: starts[at] and vantage.has_passed(at)):
        if seen:
            ats = list(run)
            spans.append((ats[0], ats[-1] + SCENE_SPAN))
    news = [fact for fact in index.touching[who] if fact.verb in _FELT and not fact.untold]
    for dead, row in vantage.world.gone.items():
        death = index.told[row["told"]]
        talk = (fact for fact in index.by(dead, "mentioned") if fact.scene in present and vantage.has_passed(fact.at))
        if death.verb == "dies" and any(map(death.is_before, talk)):
            news.append(death)
    elsewhere = (fact for fact in news if fact.scene and fact.scene not in present)
    spans += {(fact.at, fact.at + 1) for fact in elsewhere if vantage.has_passed(fact.at)}
    return Vantage(index, vantage.scene, [bound for span in sorted(spans) for bound in span])
