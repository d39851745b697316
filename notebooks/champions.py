"""The long search for a Tartarus champion, which beyond-tartarus.ipynb shows: `make champions`.

A stored champion is replaced only by a better one with as many states.
"""

import json
from pathlib import Path

import typer

import genopheno as gp
from genopheno.evolution.members import Members
from genopheno.study.project import write_whole

FOLDER = Path(__file__).parents[1] / "data" / "full" / "champions"


def search(states: int = 8, generations: int = 30_000, boards: int = 192, seed: int = 1) -> None:
    """Evolve a finite-state machine, on new boards every 20 generations.

    The boards grow to 16 times as many, since late gains are too small to see on a few.
    """
    machines = gp.StateMachine(states, 416, mutation_rate=1.5 / 832)
    every_board = gp.Tartarus(boards="all", scoring="teller")

    def trial(period: int, seed: int) -> gp.Tartarus:
        count = round(boards * 16 ** ((20 * period / max(1, generations)) ** 2))
        return gp.Tartarus(6, count, seed=seed, scoring="teller")

    def report(members: Members) -> dict:
        best = members.genotypes[members.fitness.argmax()]
        print(
            f"generation {members.generation}: {every_board.evaluate(machines, best)[0]:.3f}",
            flush=True,
        )
        return {}

    (best,) = gp.evolve(
        machines,
        gp.Changing(trial, every=20),
        selection=gp.Truncation(30, 60, ties="offspring"),
        crossover=0.8,
        generations=generations,
        observe=report,
        observe_every=max(1, generations // 10),
        seed=seed,
    )["best_genotype"]
    (score,), path = every_board.evaluate(machines, best), FOLDER / f"machine-{states}.json"
    if not path.exists() or score > json.loads(path.read_bytes())["score"]:
        settings = {"states": states, "generations": generations, "boards": boards, "seed": seed}
        settings["offspring"] = 60 * generations
        champion = settings | {"score": score, "genotype": best.tolist()}
        write_whole(path, json.dumps(champion, separators=(",", ":")).encode() + b"\n")
        print(f"{path.name} now holds a champion that scores {score:.3f}")


if __name__ == "__main__":
    typer.run(search)
