"""List prices, and estimates of what a run will cost."""

from dataclasses import dataclass
from datetime import datetime

from nations_royale_env.errors import require
from nations_royale_env.llm.answers import Usage
from nations_royale_env.llm.specs import Spec, parse_spec

# Local models are left out: the price table matches names loosely, and would price them.
_SELLER = {
    "anthropic": "anthropic",
    "claude-code": "anthropic",
    "openai": "openai",
    "codex": "openai",
    "openrouter": "openrouter",
}
CHARACTERS_PER_TOKEN = 3.0  # boards are names and numbers, which take more tokens than prose


def is_sold(spec: Spec) -> bool:
    """Whether requests on this route cost money, be there a list price or not."""
    return spec.route in _SELLER


def list_price(spec: Spec, usage: Usage, at: datetime | None = None) -> float | None:
    """Dollars for one request, or None. Never price a sum: long prompts have higher rates."""
    if not is_sold(spec):
        return None
    prices = require("genai_prices", "llm")
    tokens = prices.Usage(
        input_tokens=usage.input,
        output_tokens=usage.output,
        cache_read_tokens=usage.cache_read,
        cache_write_tokens=usage.cache_write,
        cache_write_1h_tokens=usage.cache_write_1h,
    )
    try:
        price = prices.calc_price(
            tokens, spec.model_id, provider_id=_SELLER[spec.route], genai_request_timestamp=at
        )
    except (LookupError, ValueError):  # an unknown model, or counts that do not add up
        return None
    return float(price.total_price)


def tokens_in(characters: float) -> int:
    """A rough count of tokens that needs no tokenizer."""
    return round(characters / CHARACTERS_PER_TOKEN)


@dataclass(frozen=True)
class Estimate:
    """What a dry run expects of one model, with nothing cached."""

    model: str
    requests: int
    input_tokens: int
    output_tokens: int
    cost_usd: float | None

    def __str__(self) -> str:
        return f"{self.model}: {self.figures}"

    @property
    def figures(self) -> str:
        cost = "no list price" if self.cost_usd is None else f"${self.cost_usd:,.2f}"
        tokens = f"{self.input_tokens:,} tokens in, {self.output_tokens:,} out"
        return f"{self.requests:,} requests, {tokens}, {cost}"


def estimate(model: str, requests: int, input_characters: float, output_tokens: int) -> Estimate:
    """Estimate `requests` requests of a mean size. It sends nothing and needs no key."""
    each = Usage(input=tokens_in(input_characters), output=output_tokens)
    price = list_price(parse_spec(model), each)
    cost = None if price is None else requests * price
    return Estimate(model, requests, requests * each.input, requests * each.output, cost)
