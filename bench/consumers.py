"""Proves the exports with the programs that read them.

    python bench/consumers.py [CASE ...]

Builds the playground, and trains and exports each case. Then onnxruntime, and PyTorch with the saved weights,
must give the playground's own outputs, and the exported script must train to the playground's result.
docs/exports.md says how to install them.
"""

import gzip
import importlib.util
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import torch
from safetensors.torch import load_file

ROOT = Path(__file__).resolve().parent.parent
OUTPUT_TOLERANCE, DECIBEL_TOLERANCE, LABEL_TOLERANCE = 1e-5, 0.3, 0.03
SAMPLE_TOLERANCE, SCORE_TOLERANCE = 0.15, 0.03  # as shares of the samples' spread, and of a test cost or an AUC

COLOUR = "colour.npy"  # made by tinted_clothes
SMALL = {"dataset": "fashion", "epochs": 4, "batch": 128, "layers": [48], "rate": 0.005}
CASES = {
    "default": {},
    "deep": SMALL | {
        "layers": [96, 48, 16], "hidden": "silu", "tied": False, "noise": "none", "loss": "cross-entropy",
        "schedule": "cosine", "epochs": 6, "runs": [{}, {"hidden": "tanh", "tied": True}],
    },
    # A tied first layer this wide is held transposed, unless it is of ReLUs.
    "wide": SMALL | {"layers": [256], "hidden": "sigmoid", "tied": True, "schedule": "cosine"},
    "sparse": SMALL | {
        "dataset": "mnist", "train_size": 12000, "holdout": 2000, "hidden": "sigmoid", "tied": False, "noise": "none",
        "rho": 0.1, "beta": 3, "decay": 0.003, "epochs": 6,
    },
    "l1-topk": SMALL | {
        "schedule": "cosine", "noise": "none",
        "runs": [{"l1": 0.3, "tied": False}, {"l1": 0.3}, {"topk": 6}, {"topk": 4, "layers": [64, 32], "code": "linear", "tied": False}],
    },
    "stacked": SMALL | {
        "layers": [64, 32], "hidden": "sigmoid", "pretrain": 2, "noise": "masking", "level": 0.3, "loss": "cross-entropy",
        "schedule": "cosine", "rate": 0.01,
        "runs": [{"beta": 0.1, "rho": 0.3}, {"hidden": "relu", "rate": 0.003, "noise": "blocks"}, {"labels": 2000}],
    },
    "noises": SMALL | {
        "noise": "blocks", "level": 0.3, "schedule": "cosine",
        "runs": [{}, {"noise": "salt-and-pepper"}, {"name": '"""\\ ρ\u2028{x}', "noise": "masking", "target": "input"}],
    },
    "patches": {
        "dataset": "photos", "patch": 8, "layers": [32], "level": 0.2, "epochs": 3, "batch": 128,
        "runs": [{}, {"hidden": "linear", "output": "linear", "optimizer": "sgd", "rate": 0.02}],
    },
    "changes": SMALL | {
        "epochs": 2,
        "changes": [
            {"step": 100, "set": {"noise": "masking", "level": 0.2, "test_noise": "masking", "test_level": 0.2}},
            {"step": 188, "set": {"epochs": 5, "decay": 0.01}},
            {"step": 400, "set": {"rate": 0.0005}},
        ],
    },
    "colour": {"dataset": COLOUR, "layers": [32], "noise": "blocks", "level": 0.3, "epochs": 8, "schedule": "cosine"},
    # On white, the first layer learns from centred images.
    "light": {
        "dataset": COLOUR, "invert": True, "size": 64, "layers": [32], "epochs": 4, "rate": 0.001, "schedule": "cosine",
        "runs": [{}, {"layers": [64, 16], "hidden": "sigmoid", "pretrain": 2, "tied": False}],
    },
    "twin": SMALL | {"schedule": "cosine", "runs": [{"target": "twin"}, {"vary": True}, {"vary": True, "noise": "blocks", "level": 0.3}]},
    "conv": SMALL | {
        "conv": [8, 12], "layers": [], "schedule": "cosine", "batch": 32, "epochs": 2, "holdout": 1000,
        "runs": [
            {}, {"layers": [48, 24], "tied": False, "loss": "cross-entropy", "decay": 0.001}, {"conv": [], "layers": [48], "topk": 6},
            {"conv": [6, 7, 9], "hidden": "silu", "tied": False, "strides": [2, 2, 2]}, {"layers": [48], "l1": 0.01, "code": "linear"},
        ],
    },
    "conv-stacked": SMALL | {
        "conv": [6, 8], "layers": [], "pretrain": 1, "epochs": 1, "schedule": "cosine", "batch": 16, "holdout": 1000, "noise": "masking", "level": 0.2,
        "runs": [{"labels": 2000}, {"hidden": "sigmoid", "beta": 0.01, "rho": 0.3, "rate": 0.02}, {"topk": 90, "code": "linear"}],
    },
    "conv-colour": {
        "dataset": COLOUR, "conv": [7, 10, 12], "strides": [2, 1, 2], "layers": [], "tied": False, "output": "linear", "level": 0.2,
        "epochs": 2, "batch": 16, "schedule": "cosine", "runs": [{}, {"skips": True, "layers": [16], "hidden": "tanh"}],
    },
    "scenes": {
        "dataset": "scenes", "patch": 15, "conv": [12, 16, 16], "strides": [1, 2, 2], "skips": True, "layers": [], "tied": False,
        "output": "linear", "level": 0.1, "epochs": 1, "train_size": 20000, "batch": 16, "schedule": "cosine",
        "runs": [{}, {"vary": True, "target": "twin"}],
    },
    "generative": SMALL | {
        "layers": [96, 12], "tied": False, "schedule": "cosine", "level": 1.5, "test_level": 0.5, "epochs": 6,
        "runs": [
            {"told": True, "vary": True}, {"variational": 1, "noise": "none", "loss": "cross-entropy"}, {"level": 0.5},
            {"variational": 0.1, "told": True, "vary": True, "layers": [24], "decay": 0.001},
        ],
    },
    "sampled-maps": SMALL | {"conv": [12, 8], "layers": [], "tied": False, "variational": 0.1, "schedule": "cosine", "batch": 32, "epochs": 2},
    "conv-told": {
        "dataset": COLOUR, "conv": [8, 6], "layers": [], "tied": False, "output": "linear", "level": 0.4, "test_level": 0.2, "vary": True,
        "epochs": 2, "batch": 16, "schedule": "cosine",
        "runs": [{"told": True, "skips": True}, {"told": True, "variational": 0.01, "layers": [24]}],
    },
    "anomalies": SMALL | {"classes": ["sandal", "sneaker", "boot"], "noise": "none", "schedule": "cosine", "epochs": 10, "repeats": 2},
    "spiral-told": {
        "dataset": "spiral", "level": 0.3, "test_level": 0.1, "vary": True, "told": True, "layers": [64, 64], "code": "relu",
        "output": "linear", "tied": False, "epochs": 20, "batch": 128, "rate": 0.01, "schedule": "cosine",
    },
    "spiral": {
        "dataset": "spiral", "level": 0.04, "layers": [64, 64], "code": "relu", "output": "linear", "tied": False,
        "epochs": 60, "batch": 128, "rate": 0.01, "schedule": "cosine",
    },
}  # fmt: skip


def output_of(*command: str | Path) -> str:
    done = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8")
    if done.returncode:
        sys.exit(f"{command[0]} failed:\n{done.stderr}")
    return done.stdout


def tinted_clothes() -> np.ndarray:
    """Colour images of one's own, which are not square."""
    raw = gzip.decompress((ROOT / "internal/dataset/data/fashion/train-images-idx3-ubyte.gz").read_bytes())
    grey = np.frombuffer(raw, np.uint8, offset=16).reshape(-1, 28, 28, 1)[:, :, 4:24]
    return (grey * np.random.default_rng(0).uniform(0.3, 1, (len(grey), 1, 1, 3))).astype(np.uint8)


def difference(theirs: np.ndarray, ours: np.ndarray) -> float:
    """The largest, in units of the largest value where that is above 1, as a code's can be."""
    assert theirs.shape == ours.shape, (theirs.shape, ours.shape)
    return float(np.abs(theirs - ours).max() / max(1, np.abs(ours).max()))


def onnx_difference(path: Path, examples: dict[str, np.ndarray], answer: str) -> float:
    onnx.checker.check_model(path, full_check=True)
    session = onnxruntime.InferenceSession(path)
    differences = []
    for batch in (1, 7, len(examples["image"])):
        first, code = session.run(None, {given.name: examples[given.name][:batch] for given in session.get_inputs()})
        differences += [np.abs(first - examples[answer][:batch]).max(), difference(code, examples["code"][:batch])]
    return float(np.max(differences))


def torch_difference(model: torch.nn.Module, path: Path, examples: dict[str, np.ndarray], answer: str) -> float:
    """The saved weights go into the exported script's own model."""
    weights = load_file(path)
    missing, unexpected = model.load_state_dict(weights, strict=False)
    assert all(".mirror." in name for name in missing), missing
    for name in unexpected:  # only a tied decoder's half may be left over
        layer = model.get_submodule(name.removesuffix(".weight"))
        assert torch.equal(weights[name], layer.mirror.weight.T), name
    images = torch.from_numpy(examples["image"])
    told = {"level": torch.from_numpy(examples["level"])} if "level" in examples else {}
    with torch.no_grad():
        first = model.classify(images).softmax(1) if answer == "probabilities" else model(images, **told)
        code = model.encode(images, **told)
    return float(np.max([np.abs(first.numpy() - examples[answer]).max(), difference(code.numpy(), examples["code"])]))


def samples_agree(script, run, model: torch.nn.Module, path: Path) -> bool:
    """With the same weights, the script draws images of the same mean and spread."""
    if not getattr(run, "sampler", ""):
        return True
    ours, theirs = np.load(path).reshape(1000, -1), script.generate(run, model, 1000).numpy()
    spread = np.linalg.norm(ours.std(0))
    return max(np.linalg.norm(f(ours, 0) - f(theirs, 0)) for f in (np.mean, np.std)) <= SAMPLE_TOLERANCE * spread


def check(name: str, playground: Path, folder: Path) -> bool:
    experiment = folder.with_suffix(".json")
    experiment.write_text(json.dumps(CASES[name]))
    lines = output_of(playground, "train", experiment, "--json", "--out", folder)
    last_lines = {line["run"]: line for line in map(json.loads, filter(None, lines.split("\n")))}
    printed = output_of(sys.executable, "-X", "utf8", folder / "train.py")
    results = re.findall(r"^(.*): (?:test error \S+, PSNR (\S+) dB|label error (\S+)%)$", printed, re.MULTILINE)
    further = map(float, re.findall(r"^  (?:test cost|AUC) (\S+)$", printed, re.MULTILINE))
    spec = importlib.util.spec_from_file_location("train", folder / "train.py")
    script = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(script)

    passed = True
    for index, (run, (run_name, psnr, percent)) in enumerate(zip(script.RUNS, results, strict=True)):
        ours, examples = last_lines[index], dict(np.load(folder / f"run-{index}-examples.npz"))
        if "label_error" in ours:
            answer, scores = "probabilities", f"{ours['label_error']:8.2%}  {percent:>7}%"
            trains = abs(float(percent) / 100 - ours["label_error"]) <= LABEL_TOLERANCE
        else:
            answer, scores = "reconstruction", f"{ours['psnr']:5.2f} dB  {psnr:>5} dB"
            trains = abs(float(psnr) - ours["psnr"]) <= DECIBEL_TOLERANCE
        by_onnx = onnx_difference(folder / f"run-{index}.onnx", examples, answer)
        model = script.Autoencoder(run)
        by_torch = torch_difference(model, folder / f"run-{index}.safetensors", examples, answer)
        trains &= samples_agree(script, run, model, folder / f"run-{index}-samples.npy")
        for score in ("test_cost", "auc"):
            trains &= score not in ours or abs(next(further) / ours[score] - 1) <= SCORE_TOLERANCE
        good = trains and by_onnx <= OUTPUT_TOLERANCE and by_torch <= OUTPUT_TOLERANCE and run_name == ours["name"]
        print(f"{name:12} {index:3} {by_onnx:12.1e} {by_torch:8.1e}  {scores}  {'ok' if good else 'FAILED'}", flush=True)
        passed = passed and good
    return passed


def main(names: list[str]) -> int:
    if unknown := set(names) - set(CASES):
        sys.exit(f"there is no case {min(unknown)}; the cases are {', '.join(CASES)}")
    print(f"onnx {onnx.__version__}, onnxruntime {onnxruntime.__version__}, PyTorch {torch.__version__}")
    print("case         run  onnxruntime  PyTorch      ours    script")
    with tempfile.TemporaryDirectory() as scratch:
        playground = Path(scratch, "playground")
        output_of("go", "build", "-o", playground, "./cmd/playground")
        np.save(Path(scratch, COLOUR), tinted_clothes())
        passed = [check(name, playground, Path(scratch, name)) for name in names]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or list(CASES)))
