"""What the calls in a story's log add up to."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from storygraph.engine.models.log import Call, CallLog
from storygraph.engine.models.providers import provider_of
from storygraph.schema.settings import Price


@dataclass
class Tally:
    calls: int = 0
    unusable: int = 0
    """Of the calls, those whose reply could not be used."""
    prompt_tokens: int = 0
    reply_tokens: int = 0
    cache_read_tokens: int = 0
    """Of the prompts' tokens, those that a provider's cache gave."""
    seconds: float = 0.0
    money: float | None = None
    """Of the calls that have a price. None if none has."""
    estimated: int = 0
    """Of the calls, those whose tokens no server counted."""

    def add(self, call: Call, price: Price | None) -> None:
        self.calls += 1
        self.unusable += call.outcome != "good"
        self.prompt_tokens += call.prompt_tokens
        self.reply_tokens += call.reply_tokens
        self.cache_read_tokens += call.cache_read_tokens
        self.seconds = round(self.seconds + call.seconds, 3)
        self.estimated += call.estimated
        if price:
            spent = price.of(call.prompt_tokens, call.reply_tokens, call.cache_read_tokens, call.cache_write_tokens)
            self.money = round((self.money or 0.0) + spent, 9)


@dataclass
class Costs:
    total: Tally = field(default_factory=Tally)
    by_model: dict[str, Tally] = field(default_factory=dict)
    by_role: dict[str, Tally] = field(default_factory=dict)
    by_purpose: dict[str, Tally] = field(default_factory=dict)
    by_scene: dict[str, Tally] = field(default_factory=dict)
    calls_per_scene: float | None = None
    turned_away: int = 0
    """Requests that no model took up. They cost nothing and are in no tally."""
    unpriced: list[str] = field(default_factory=list)
    """Models that may charge, and whose price is not in the settings."""
    unreadable: list[str] = field(default_factory=list)


def price_of(model: str, prices: Mapping[str, Price]) -> Price | None:
    """story.toml may name a model with its provider or without."""
    return prices.get(model) or prices.get(model.partition(":")[2])


def add_up(story: Path, prices: Mapping[str, Price]) -> Costs:
    log, costs = CallLog(story), Costs()
    for call in log.everything():
        if call.outcome != "good" and not (call.prompt_tokens or call.reply_tokens):
            costs.turned_away += 1
            continue
        provider = provider_of(call.model)
        price = price_of(call.model, prices)
        if not price and provider and provider.key and call.model not in costs.unpriced:
            costs.unpriced.append(call.model)
        costs.total.add(call, price)
        for tallies, name in (
            (costs.by_model, call.model),
            (costs.by_role, call.role),
            (costs.by_purpose, call.purpose),
            (costs.by_scene, call.scene),
        ):
            if name is not None:
                tallies.setdefault(name, Tally()).add(call, price)
    if costs.by_scene:
        costs.calls_per_scene = round(sum(tally.calls for tally in costs.by_scene.values()) / len(costs.by_scene), 2)
    costs.unreadable = log.unreadable
    return costs
