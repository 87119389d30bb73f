"""Every tuned number of the default, with its reason, and the few that are a user's to set."""

from dataclasses import dataclass

from continent.core.errors import check_number


@dataclass(frozen=True)
class Splines:
    """The default's settings, as in `set_params(learner__min_effect=0)`."""

    size: int = 24  # the most curves for a number as a parent: enough for each hour of a day
    min_bits: float = 0.0  # what an edge must save beyond its own cost. Its probability then sorts out chance
    min_effect: float = 0.002  # and so many bits a row, or with many rows the slightest misfit would earn an edge
    shaped: bool = True  # noise may have any shape
    scaled: bool = True  # its scale may follow the mean

    def __post_init__(self) -> None:
        check_number("size", self.size, 2, whole=True)
        check_number("min_bits", self.min_bits, 0)
        check_number("min_effect", self.min_effect, 0)

    @property
    def min_change(self) -> float:
        """In bits a row: what a change, a delay or a product must save. No probability sorts those out afterwards."""
        return max(self.min_effect, min(5 * self.min_effect, 0.01))


# ---- Arithmetic

TINY = 1e-6  # a share of a variance that counts as none, since the columns have seven digits
RIDGE = 1e-5  # well above their rounding errors, so that collinear curves stay solvable
ROWS_PER_NUMBER = 4  # with fewer rows for each fitted number, a curve could pass through them

SURE_BITS = 8.0  # what a change, a delay or a product must save beyond its own cost; chance does once in 256 times

# ---- Curves and links

CURVES_BY_ROWS = 0.7  # times the cube root of the rows, the rate at which a smooth curve gains detail
FEWEST_CURVES, MOST_CURVES = 3, 16  # from two bends to about five waves; a variable with few values may have more
ALL_CURVES = 8_000  # of all variables: their Gram matrix then takes 256 MB, and a third of the time of a fit
ROUGH_CURVES = 8  # enough to see that a parent matters, at an eighth of the work
FEW_LEVELS = 5  # a number with no more values may be a label, so it is coded by its levels
WILD_SHARE = 0.03  # of the distinct values at each end may be slips. A fence lies one range of the others further out
SKEWED = 0.5  # a skewness that is plain to the eye
SLOW = 0.8  # an autocorrelation at which nine rows are worth one
CENSORED = 0.05  # so large a share of the rows on the least or greatest value is a floor or a cap
PILED = 2  # if it is also so many times as common as any other value, as the zeros of a count are not
BENT = 3.0  # greatest value over least: across less, a logarithm is nearly a line
LOG_KNOTS = 24  # follow a logarithm over three decades to 1%
LINK_KNOTS = 33  # of a fitted link: about a quarter of a standard deviation apart
CENSORED_ROUNDS = 3  # of drawing the values beyond it and fitting again; more change little

# ---- Products

FACTOR_BOUND = 2.0  # standard deviations: an unbounded factor would let a few far rows decide
PRODUCT_CURVES = 6  # a product is weaker than its parents, so it shows fewer bends
MOST_PRODUCTS = 3  # of one variable; it bounds the time

# ---- Noise

HALF_WAY = 2.0  # standard deviations: half of the bins lie within so many, and the others cover the rest of the line
TAIL = 0.25  # mean deviations: beyond the clipping point, noise grows on this scale, as a logarithm
SCALE_BINS = 16  # about half a standard deviation of the mean each
SHAPE_BINS = 256  # fine enough for a hard edge to cost a hundredth of a bit a row
BANDWIDTHS = (1, 2, 4, 8, 16, 32)  # in bins: from every bump to a single hump
STRATA = 24  # of the noise, over which a mean is taken where the link is not straight: to about 1%
PRIOR_ROWS = 3.0  # spread over a table of counts (BDeu), so that equivalent graphs get the same bits
LOGIT_RIDGE = 0.02  # keeps a logit finite where the parents tell the levels apart exactly
LOGIT_NATS = 0.25  # a logit is fitted until a step saves less than about this

# ---- Series

SERIES = 0.1  # a weaker autocorrelation changes the evidence by under 2%
CHANCE = 5.0  # standard errors, which none of 1,000 variables reaches by chance
CURVE_DEGREE = 80  # of a polynomial that follows a steep rise, or twenty waves, to four digits
CURVE_NOISE = 0.05  # of a variable's spread: with less about such a curve, time alone explains it
FADINGS = (0.0, 0.7, 0.9, 0.97)  # of an average of past noise: it reaches back 1, 3, 10 or 30 rows
INSIDE = 1e-3  # of a term's spread: with less inside the units, it is a trait
SCALE_PRIORS = (1, 3, 10, 30)  # rows that speak for a unit's noise being as large as the others'
BLOCK = 32  # the fewest consecutive rows that are taken as independent of the next ones
TRIED_PASTS = 160  # variables times lags: so many take about as long to try as the search does
LEAST_HORIZON, LONGEST_HORIZON = 6, 48  # rows: the delays that are tried unless `lags` says otherwise
MOST_PASTS = 4_000  # variables times lags, and also their curves: their Gram matrix then takes 64 MB
TRIED_CURVES = 4  # of each past: enough to see that it matters, even through a full wave
DOUBLING_LAG = 12  # rows at which an edge costs double: long delays are many, and shared cycles pass for them
PASTS_OF_ONE = 12  # the most terms that are chosen for one variable; it bounds the time

# ---- Breaks

SHORTEST = 10  # rows: a change must last so long, and for a hundredth of its episode
OWN_LAGS = 3  # of the noise, which compete with a break: enough for a smooth series
DRIFTS = (0.9, 0.98)  # the fadings of averages that compete too: they follow a level over about 10 and 50 rows
TREND_DEGREE = 8  # of the polynomial that competes with it; a wigglier trend is made of waves
BEND_PRICE = 1.5  # times that of a step: any slow curve looks a little like a bend
FIRST_STEPS = 2  # are placed before any rival: a change that is undone shows only with both its ends
MOST_TERMS = 40  # breaks and their rivals, in one variable and episode; it bounds the time

# ---- Departures and selection

DEPARTURE_CURVES = 4  # of each parent: one episode seldom has the rows for more
CHANGE_BITS = 4.0  # what a group of episodes must save beyond its own cost
CLIPPED = 5.0  # mean deviations, or 4 standard deviations: a few rows beyond are no change of scale
LEAST_VARIANCE = 1e-4  # of an episode's noise over the pool's: holding a variable saves 7 bits a row, and no more
LEAST_SHARE = 0.05  # a rarer level's few rows are far from Gaussian, so it counts as this common
MISFIT = 0.1  # of the bits of selection: what each mechanism may lose in a selected slice, just by being approximate
MOST_MISFIT = 0.25  # and in a slice that shares no values with the others, where the curves rest on its rows alone
OVERLAP_POWER = 3  # an episode that is half given away by a parent keeps about 40% of its evidence
SCORED_VARIABLES = 8  # the most selected ones, from which a linear score is made
SCORED_SHARE = 0.02  # a variable with less of that score's variance as its own is left out

# ---- The search

ALL_NEIGHBOURS = 16  # among so many variables, trying every pair is as quick as choosing some
PROMISING = 0.5  # of its price: what a parent or a product must earn alone, since with others it may earn the rest
NEIGHBOURS = 6  # the candidates in each round of that choice: more than most variables have parents
EVEN = 0.97  # the efficiency of least squares below which noise has heavier tails than chance gives
TURNED_HINT = (
    2.0  # a descendant is a hint only if it goes so many times better with the noise's size than with the noise
)
HINTS = 3  # the further parents that are tried for each variable, of those that go with its noise
SAMPLE_ROWS = 3000  # in so many, the least effect saves 30 bits: enough for hints, and to tell networks apart
SLACK = 0.1  # bits a row that a move may lose with Gaussian noise, and still be priced on the rows
STARTS = 6  # the most random orders; the search stops once two end alike
SAME_END = 0.25  # in prices of an edge: two orders that differ by less have the same skeleton
PATIENCE = 6  # kicks in a row that gain nothing
KICK = 3  # edges that a kick turns; fewer are just turned back
REACH = 1.5  # in prices of an edge: what a kick may lose, so that it can pass through a graph with one more
RESTARTED = 40  # variables; among more, starts and kicks would each gain in one place and lose in another
RESTARTED_VALUES = 150_000  # in a larger table, kicks are tried with the rough score alone; it bounds the time

# ---- Other networks

CLUSTERED_VARIABLES = 32  # of more, the most closely tied stand for all: another network shows among them too
CLUSTERED_CURVES = 160  # of those together; the time grows with the cube of this
NEAREST = 8  # the clusters that each is compared with, so that time grows with the episodes and not with their pairs
ALIKE = 0.12  # bits a row that slices of one population lose when pooled, as the regression is only additive
MISSED = 0.25  # two graphs are of two networks if each misses this share of what the other saves on its own rows
LUCK = 20.0  # bits that an edge may gain over another graph's just by having been chosen on these rows

# ---- Probabilities and doubts

PRESENT = 0.5  # an edge stays in the graph if it is more probably there than not
FIRM = 0.85  # the probability from which an edge is called firm: nine in ten of those are then right
CLEAN = 0.02  # of a noise's variance, that all other noises explain: where dependence begins to count
LONE_BITS = 4.0  # of a lead count between two variables alone: there, a hidden switch buys any lead either way
TOSS_UP = 10.0  # bits: a smaller margin may be chance
POOR_FIT = 0.05  # bits a row that the noise still says of a parent: as much as a correlation of a quarter
DISSENTERS = 0.25  # the share of the episodes that makes a disagreement

# ---- Episodes

LEAST_SURE = 30  # rows; with fewer, even a shift by the whole size of the noise can go unseen
FEWEST_POOLED = 64  # episodes: under a small `max_rows`, fewer would be pooled before their changes can show
EPISODE_ROWS = 300  # an episode keeps so many while there is room: enough to show a shift of a quarter of the noise
