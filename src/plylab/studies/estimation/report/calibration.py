"""Whether the intervals contain the truth as often as they claim."""

import numpy as np
import pandas as pd
from scipy.special import bdtr, ndtri

from plylab.intervals import mean_of
from plylab.pipeline.report.answers import Answer, Frames, Section, select
from plylab.pipeline.report.prose import code, listing
from plylab.pipeline.report.style import GREY, legend_beside, new_figure
from plylab.studies.estimation.report.common import ARM, arm_name
from plylab.studies.perft.published import CHESS_PERFT

_ENOUGH_RUNS = 100


def answers(tables: Frames) -> Section:
    runs = select(tables["runs"], question="calibration")
    if runs.empty:
        return
    depth, count = int(runs["depth"].iloc[0]), runs["replicate"].nunique()
    truth = float(CHESS_PERFT[depth])
    fewest, most = np.searchsorted(bdtr(np.arange(count + 1), count, 0.95), [0.005, 0.995])
    figure, [axes] = new_figure()
    axes.axline((0, 0), slope=1, color=GREY, linewidth=1, label="perfect calibration")
    rows, sound, unsound = [], list[str](), list[str]()
    for arm, own in runs.groupby(ARM, sort=False):
        name, scores = arm_name(*arm), (own["estimate"] - truth) / own["std_error"]
        covered, centre = int(((own["low"] <= truth) & (truth <= own["high"])).sum()), mean_of(scores)
        biased = bool(own["biased"].any())
        (sound if fewest <= covered <= most else unsound).append(
            f"{'the biased ' * biased}{code(name)} ({covered})"
        )
        axes.plot(
            ndtri((np.arange(count) + 0.5) / count), np.sort(scores), ".", label=name + " (biased)" * biased
        )
        rows.append(
            {
                "Method": name,
                "Known to be biased": biased,
                f"Intervals that hold, of {count:,}": covered,
                "Mean z-score": f"{centre.estimate:+.2f} ± {centre.margin:.2f}",
                "Standard deviation of z": float(scores.std()),
            }
        )
    axes.set(xlabel="Quantile of the standard normal distribution", ylabel="z = error / standard error")
    axes.set_title("Sorted z-scores: honest error bars follow the line")
    legend_beside(axes)
    verdict = "".join(
        f"**{word}** for {listing(names)}. " for word, names in (("Yes", sound), ("No", unsound)) if names
    )
    verdict += (
        f"In brackets is how many of {count:,} intervals contain the true count; for a sound method that "
        f"should be {fewest} to {most}."
    )
    if count < _ENOUGH_RUNS:
        verdict += " So few runs can reveal only a gross fault."
    split = select(runs, split=True)
    splitting = "".join(
        f" `--split` splits a leaf after {walks:,} walks." for walks in split["threshold"].unique()
    )
    yield Answer(
        "Do the error bars hold?",
        verdict,
        figure,
        pd.DataFrame(rows),
        f"Independent runs of {runs['budget'].iloc[0]:,} walks at depth {depth}, each with its own training."
        f"{splitting} A run's z-score is its error over its standard error; they should have mean 0 and "
        "standard deviation 1. Their mean shows a small bias sooner than the count does. A sound method "
        "falls outside the stated range less than once in 100 reports.",
    )
