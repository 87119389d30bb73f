"""The numbers that were chosen, each with its reason. The few that are a user's to set are in `Splines`.

Some are compiled into kernels. So a sweep replaces `TUNING` before the rest of the library is imported, in a process of
its own: see workflow/methods/continent_tuned.py.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    # ---- Evidence

    rows_per_number: int = 4  # with fewer rows for each fitted number, a curve could pass through them
    # What a change, a delay or a product must save beyond its own cost; chance does once in 256 times.
    sure_bits: float = 8.0

    # ---- Curves and links

    curves_by_rows: float = 0.7  # times the cube root of the rows, the rate at which a smooth curve gains detail
    fewest_curves: int = 3  # from two bends to about five waves; a variable with few values may have more
    most_curves: int = 16
    all_curves: int = 8_000  # of all variables: their Gram matrix then takes 256 MB, and a third of the time of a fit
    rough_curves: int = 8  # enough to see that a parent matters, at an eighth of the work
    few_levels: int = 5  # a number with no more values may be a label, so it is coded by its levels
    # Of the distinct values at each end may be slips. A fence lies one range of the others further out.
    wild_share: float = 0.03
    skewed: float = 0.5  # a skewness that is plain to the eye
    slow: float = 0.8  # an autocorrelation at which nine rows are worth one
    censored: float = 0.05  # so large a share of the rows on the least or greatest value is a floor or a cap
    piled: int = 2  # if it is also so many times as common as any other value, as the zeros of a count are not
    bent: float = 3.0  # greatest value over least: across less, a logarithm is nearly a line
    log_knots: int = 24  # follow a logarithm over three decades to 1%
    link_knots: int = 33  # of a fitted link: about a quarter of a standard deviation apart
    censored_rounds: int = 3  # of drawing the values beyond it and fitting again; more change little

    # ---- Products

    factor_bound: float = 2.0  # standard deviations: an unbounded factor would let a few far rows decide
    product_curves: int = 6  # a product is weaker than its parents, so it shows fewer bends
    most_products: int = 3  # of one variable; it bounds the time

    # ---- Noise

    # Standard deviations: half of the bins lie within so many, and the others cover the rest of the line.
    half_way: float = 2.0
    tail: float = 0.25  # mean deviations: beyond the clipping point, noise grows on this scale, as a logarithm
    scale_bins: int = 16  # about half a standard deviation of the mean each
    shape_bins: int = 256  # fine enough for a hard edge to cost a hundredth of a bit a row
    bandwidths: tuple[int, ...] = (1, 2, 4, 8, 16, 32)  # in bins: from every bump to a single hump
    strata: int = 24  # of the noise, over which a mean is taken where the link is not straight: to about 1%
    prior_rows: float = 3.0  # spread over a table of counts (BDeu), so that equivalent graphs get the same bits
    logit_ridge: float = 0.02  # keeps a logit finite where the parents tell the levels apart exactly
    logit_nats: float = 0.25  # a logit is fitted until a step saves less than about this

    # ---- Series

    series: float = 0.1  # a weaker autocorrelation changes the evidence by under 2%
    chance: float = 5.0  # standard errors, which none of 1,000 variables reaches by chance
    curve_degree: int = 80  # of a polynomial that follows a steep rise, or twenty waves, to four digits
    curve_noise: float = 0.05  # of a variable's spread: with less about such a curve, time alone explains it
    # Of an average of past noise: it reaches back 1, 3, 10 or 30 rows.
    fadings: tuple[float, ...] = (0.0, 0.7, 0.9, 0.97)
    inside: float = 1e-3  # of a term's spread: with less inside the units, it is a trait
    scale_priors: tuple[int, ...] = (1, 3, 10, 30)  # rows that speak for a unit's noise being as large as the others'
    block: int = 32  # the fewest consecutive rows that are taken as independent of the next ones
    tried_pasts: int = 160  # variables times lags: so many take about as long to try as the search does
    least_horizon: int = 6  # rows: the delays that are tried unless `lags` says otherwise
    longest_horizon: int = 48
    most_pasts: int = 4_000  # variables times lags, and also their curves: their Gram matrix then takes 64 MB
    tried_curves: int = 4  # of each past: enough to see that it matters, even through a full wave
    doubling_lag: int = 12  # rows at which an edge costs double: long delays are many, and shared cycles pass for them
    pasts_of_one: int = 12  # the most terms that are chosen for one variable; it bounds the time

    # ---- Breaks

    shortest: int = 10  # rows: a change must last so long, and for a hundredth of its episode
    own_lags: int = 3  # of the noise, which compete with a break: enough for a smooth series
    # The fadings of averages that compete too: they follow a level over about 10 and 50 rows.
    drifts: tuple[float, ...] = (0.9, 0.98)
    trend_degree: int = 8  # of the polynomial that competes with it; a wigglier trend is made of waves
    bend_price: float = 1.5  # times that of a step: any slow curve looks a little like a bend
    first_steps: int = 2  # are placed before any rival: a change that is undone shows only with both its ends
    most_terms: int = 40  # breaks and their rivals, in one variable and episode; it bounds the time

    # ---- Departures and selection

    departure_curves: int = 4  # of each parent: one episode seldom has the rows for more
    change_bits: float = 4.0  # what a group of episodes must save beyond its own cost
    clipped: float = 5.0  # mean deviations, or 4 standard deviations: a few rows beyond are no change of scale
    # Of an episode's noise over the pool's: holding a variable saves 7 bits a row, and no more.
    least_variance: float = 1e-4
    least_share: float = 0.05  # a rarer level's few rows are far from Gaussian, so it counts as this common
    # Of the bits of selection: what each mechanism may lose in a selected slice, just by being approximate.
    misfit: float = 0.1
    # And in a slice that shares no values with the others, where the curves rest on its rows alone.
    most_misfit: float = 0.25
    overlap_power: int = 3  # an episode that is half given away by a parent keeps about 40% of its evidence
    scored_variables: int = 8  # the most selected ones, from which a linear score is made
    scored_share: float = 0.02  # a variable with less of that score's variance as its own is left out

    # ---- The search

    all_neighbours: int = 16  # among so many variables, trying every pair is as quick as choosing some
    # Of its price: what a parent or a product must earn alone, since with others it may earn the rest.
    promising: float = 0.5
    neighbours: int = 6  # the candidates in each round of that choice: more than most variables have parents
    even: float = 0.97  # the efficiency of least squares below which noise has heavier tails than chance gives
    # A descendant is a hint only if it goes so many times better with the noise's size than with the noise.
    turned_hint: float = 2.0
    hints: int = 3  # the further parents that are tried for each variable, of those that go with its noise
    sample_rows: int = 3000  # in so many, the least effect saves 30 bits: enough for hints, and to tell networks apart
    slack: float = 0.1  # bits a row that a move may lose with Gaussian noise, and still be priced on the rows
    starts: int = 6  # the most random orders; the search stops once two end alike
    same_end: float = 0.25  # in prices of an edge: two orders that differ by less have the same skeleton
    patience: int = 6  # kicks in a row that gain nothing
    kick: int = 3  # edges that a kick turns; fewer are just turned back
    reach: float = 1.5  # in prices of an edge: what a kick may lose, so that it can pass through a graph with one more
    restarted: int = 40  # variables; among more, starts and kicks would each gain in one place and lose in another
    restarted_values: int = 150_000  # in a larger table, kicks are tried with the rough score alone; it bounds the time

    # ---- Other networks

    clustered_variables: int = 32  # of more, the most closely tied stand for all: another network shows among them too
    clustered_curves: int = 160  # of those together; the time grows with the cube of this
    # The clusters that each is compared with, so that time grows with the episodes and not with their pairs.
    nearest: int = 8
    alike: float = 0.12  # bits a row that slices of one population lose when pooled, as the regression is only additive
    # Two graphs are of two networks if each misses this share of what the other saves on its own rows.
    missed: float = 0.25
    luck: float = 20.0  # bits that an edge may gain over another graph's just by having been chosen on these rows

    # ---- Probabilities and doubts

    present: float = 0.5  # an edge stays in the graph if it is more probably there than not
    firm: float = 0.85  # the probability from which an edge is called firm: nine in ten of those are then right
    clean: float = 0.02  # of a noise's variance, that all other noises explain: where dependence begins to count
    shaky_bits: float = 4.0  # the most that a lead counts for where it may well come from misfit
    lone_lead: float = 0.7  # bits a row that a hidden switch or a coarse scale can buy between two variables alone
    toss_up: float = 10.0  # bits: a smaller margin may be chance
    poor_fit: float = 0.05  # bits a row that the noise still says of a parent: as much as a correlation of a quarter
    dissenters: float = 0.25  # the share of the episodes that makes a disagreement

    # ---- Episodes

    least_sure: int = 30  # rows; with fewer, even a shift by the whole size of the noise can go unseen
    fewest_pooled: int = 64  # episodes: under a small `max_rows`, fewer would be pooled before their changes can show
    # An episode keeps so many while there is room: enough to show a shift of a quarter of the noise.
    episode_rows: int = 300

    # ---- What the rows are

    # Of the steps back that shuffled rows take: a key starts again inside each group of another key.
    sorted_share: float = 0.1
    fewest_steps_back: int = 8  # back, in shuffled rows; with fewer, a column may be in order by chance
    smooth_steps: float = 0.6  # the autocorrelation of a trend's steps. The gaps in a sorted sample are much rougher
    # Rows: over so many, a series moves further than over one, and noise about a sorted key does not.
    wandering_rows: int = 4
    # By so large a share, as with an autocorrelation of 0.5. Weaker likeness makes no false edge.
    wandering: float = 0.3
    plainly_a_series: float = 0.95  # the autocorrelation of such a column. Beside it, a key is a switch or a total
    telling_moves: int = 30  # moves of a column, to show any of this
    sorting_rows: int = 50_000  # of a table are looked at closely; it bounds the time
    even_steps: float = 0.15  # steps that differ by less are alike, as months are
    regular_clock: float = 0.5  # in a clock, at least this share of the steps are alike
    hole: float = 1.5  # of a clock's usual steps: at least one row is missing
    long_hole: float = 10.0  # of the median step between events that come at random, which pass it once in 1,000 times
    full_grid: float = 0.6  # of the cells of a grid of units by times: units may come late or leave early
    twice_in_grid: float = 0.02  # of its rows may share their cell with another
    # Beside a time that is no date, fewer labels are more likely the settings of an experiment.
    fewest_labelled_units: int = 8
    # Ticks. A longer clock that starts again in each episode times a series, and is no exposure.
    longest_course: int = 96
    most_phases: int = 96  # of a cycle: the quarters of an hour in a day
    cyclic: float = 0.9  # of its moves go to the next value; the others skip rows that are missing
    units_at_once: int = 16  # the mean of fewer, at one time, is mostly the noise of the largest
    fewest_repeated_units: int = 10  # fewer values that come together may be the settings of an experiment
    lone_rows: float = 0.05  # of the rows may be the only ones of their units
    fact_candidates: int = 6  # the columns with most values, among which a pair of facts is sought
    crowded: float = 0.4  # measurements fill the cells beside their own, and the facts of a few units do not
    split_units: float = 1.5  # times as many units: half of them are then split in two
    recoded: float = 0.999  # a rank correlation from which two columns are one measurement
    text_levels: int = 20  # text with more names groups, such as stores, unless it is declared categorical
    rows_per_level: int = 4  # on average; with fewer, a category could not be learned
    rows_per_label: int = 2  # on average; with fewer, the values name rows and do not group them

    # ---- Wild values

    few_share: float = 0.03  # more values than this in one far place are a part of the distribution
    few_wild: int = 3  # in a short column, so many still count as few ...
    values_per_wild: int = 8  # ... if there are so many values for each, as a smaller bulk does not show its range
    # The empty stretch is at least so many times the bulk's range; 99 is wild on a scale from 1 to 10.
    far_wild: int = 8
    telling_values: int = 200  # values that show the weight of their tails
    normal_reach: float = 3.0  # so many times as far again is 7.5 standard deviations out
    # So that Student's t with three degrees of freedom passes its reach once in about 20,000 values.
    tail_power: int = 4
    rare_share: float = 0.015  # more values than this, which are not far from all, are a part of the distribution

    # ---- Mechanisms and their changes

    few_values: int = 12  # a number with no more, such as a month or a rating, has no values between or beyond them
    curve_rows: int = 200  # over which a curve is averaged: enough to show its shape, and a bound on the time
    # A curve goes on along its line from the median to this quantile; its very ends are least sure.
    outer_quantile: float = 0.025
    steepest: float = 2.0  # in a new episode, a curve may go on as anything from flat to so many times as steep as that
    # All effects are said to change together, if that explains this share of what separate gains do.
    one_gain: float = 0.8
    noise_draws: int = 5000  # of the usual noise, which give its size to about 1%
    gap_cuts: int = 50  # the places at which a gap is looked for
    # In standard deviations of the noise: a further side of a change is given if it is as large as this.
    notable_side: float = 0.5
    sure_side: float = 4.0  # and if it is so many standard errors, as a few rows differ by chance
    undone: float = 0.5  # of a break's amount: the next break ends it if no more is left
    # Of the variance between episodes: if one run of them explains less, the level goes back and forth.
    one_step: float = 0.5
    own_move: float = 0.5  # of a move between episodes must remain at the same causes, or it is theirs
    brief_move: float = 0.05  # of all rows: what is seen in fewer is told after all else

    # ---- New episodes

    far_shift: float = 0.5  # of the known range: a value further out is no mere shift
    quietest_stretch: float = 0.25  # of new noise over the old: quiet stretches are common, so no less counts
    stretch_factor: int = 4  # rows: each length of stretch is so many times the last, as one wild row is a slip
    known_stretches: int = 4  # the known rows must hold so many of a length, to show how far such stretches stray
    # Times the bits of the worst known stretch, or 1.6 times as far: a record is soon broken.
    stretch_margin: float = 2.5
    short_stretch: int = 64  # rows: a shorter stretch needs twice that margin, as it can be made of one heavy tail
    least_noise: float = 0.01  # of a variable's spread: less noise is rounding or misfit, and is drowned in so much
    compared_ranges: int = 20  # of equal chance, in which two distributions are compared: a cut shows to 5% of the rows
    chance_bits: float = 10.0  # what independent noise passes once in a thousand times
    # Standard deviations of the noise: a row so far off is part of the fault, however large that is.
    faulty_row: float = 3.0
    # Nats for a start or an end inside the rows, so that chance does not trim a fault that spans them all.
    fault_border: float = 5.0

    # ---- Sizes, effects and what-ifs

    most_pieces: int = 5  # of a broken line; the mechanism's mean holds the finer bends
    rows_per_piece: int = 20  # with fewer, a bend would add more noise than it takes bias away
    groups_per_piece: int = 5  # likewise, where a group's rows share their values
    most_cells: int = 60_000_000  # rows times pieces of all variables, which then take 500 MB
    # A row's slope is read across its percentile of the cause, or between its neighbouring values.
    slope_steps: int = 100
    # Of a series: fewer would widen the interval by over 7%, and more be too short to hold its dependence.
    series_blocks: int = 20
    further_lags: int = 3  # after a cause's last delay: a tail too weak for the graph still adds to the size
    # Noise that keeps more from row to row is a drift, and shows nothing of where an effect would settle.
    fades: float = 0.9
    refits: int = 4  # of fitting again with a better autocorrelation; each leaves less than a third of the error
    material_bias: float = 0.15  # of an interval's width: a smaller bias leaves a coverage of 91%
    monotone: float = 0.8  # a curve has a sign if this share of its movement goes one way
    # If less of the largest contrast survives the mean over the rows, its direction depends on the row.
    shared_sign: float = 0.5
    fewest_counted: int = 4  # groups in which the cause is fixed; fewer show nothing of how such groups differ
    fewest_clusters: int = 8  # groups that are held equal; from so many on, their rows may be alike in other ways too
    rows_at_once: int = 4  # rows at each time; with fewer, to hold the time equal would leave little to compare
    border_values: int = 8  # values on each side of a border, whose span says how dense the rows are there
    border_gap: int = 5  # times the usual span is a gap
    cohorts: int = 8  # the most that a staggered treatment's effect may differ by; it bounds the time
    durations: int = 20
    most_held: int = 60  # variables; it bounds the time
    most_delays: int = 10  # of one variable, along all its paths; likewise
    adjustment_rows: int = 20_000  # rows show a tie of 0.02
    complete_share: float = 0.8  # of the rows must be left by the gaps of variables that the graph does not call for
    # Of a cause's variance: with less left, to hold something equal is to hold the cause equal.
    determined: float = 0.005
    imbalance: float = 0.05  # a tie that chance gives less often speaks against a cause having been drawn by lot
    feedback_rounds: int = 100  # of feedback: a loop that passes on 0.9 of a move has then settled to 0.6%
    settled: float = 1e-3  # standard deviations by which a round may still move a mean
    whatif_intervals: int = 40  # the variables that get an interval; each takes a regression of its own
    whatif_held: int = 20  # in each of those


TUNING = Tuning()
