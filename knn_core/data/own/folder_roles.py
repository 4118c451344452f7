"""What each image in a tree of folders is for, and its class, from the folders' names alone."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from enum import Enum
from pathlib import PurePosixPath
from typing import NamedTuple

from knn_core.data.spelling import folded, listed


class Role(Enum):
    """The values finish the sentence that tells the user about a folder."""

    TRAIN = "for training"
    TEST = "for testing"
    VALIDATION = "for validation"
    PREDICT = "without a class, to be predicted"
    UNUSED = "not used"


ROLE_WORDS = {
    Role.TRAIN: "train(ing)?",
    Role.TEST: "test(ing)?|hold.?out",
    Role.VALIDATION: "val(id|idation)?|dev|eval(uation)?",
    Role.PREDICT: "pred(ict|ictions?)?|unlabell?ed",
}
FILLER = "(set|data|dataset|images?|imgs?)?"  # as in "testset" and "test_images"
# Names that no class is likely to have, unlike "train", "Val" or "test tube".
NO_CLASS = re.compile(rf"(test(ing)?|validation|predict|unlabell?ed)[\W_]*{FILLER}[\W_\d]*")
UNKNOWN = "unknown"  # what people call the one class of test images that have none

Parts = tuple[str, ...]


class Place(NamedTuple):
    folder: str  # the folder that gives the role; empty if none does
    role: Role
    label: str = ""


def places(
    paths: Collection[PurePosixPath], classes: Collection[str] = ()
) -> dict[PurePosixPath, Place]:
    """The place of the images in each folder. With known `classes`, these are a test file's."""
    counts = Counter(path.parent.parts for path in paths)
    groups = _by_role(counts, ())
    roles = _final_roles({split: _role_of(split) for split in groups}, bool(classes))
    labels = {split: _labels(split, folders) for split, folders in groups.items()}
    if len({split[:-1] for split in groups if _role_of(split) is Role.TRAIN}) > 1:
        for split in groups:  # as in cats/train, cats/test, dogs/train and dogs/test
            if len(split) > 1 and not any(labels[split].values()):
                labels[split] = dict.fromkeys(labels[split], split[-2])
    training = [split for split, role in roles.items() if role is Role.TRAIN]
    classes = classes or {label for split in training for label in labels[split].values()}
    known = {folded(name): name for name in classes if name}

    has_splits, result = len(groups) > 1, {}
    for split, role in roles.items():
        if role is not Role.TRAIN:
            labels[split] = _test_labels(split, labels[split], known)
        for folder, label in labels[split].items():
            name = "/".join(split if split or (label and not has_splits) else folder)
            result[folder] = Place(name, role, label) if label else Place(name, Role.PREDICT)
    # Validation images stand in for test images. Choosing k needs no third set: it uses folds.
    spare = Role.UNUSED if any(place.role is Role.TEST for place in result.values()) else Role.TEST
    for folder, place in result.items():
        if place.role is Role.VALIDATION:
            result[folder] = place._replace(role=spare)
    return {PurePosixPath(*folder): place for folder, place in result.items()}


def describe(found: Iterable[Place], noun: str = "image") -> list[str]:
    """A sentence for each role, naming its folders. A plain set of class folders needs none."""
    counts: dict[Role, Counter[str]] = defaultdict(Counter)
    for place in found:
        counts[place.role][place.folder] += 1
    sentences = []
    for role in (role for role in Role if role in counts):
        if len(counts) == 1 and not any(counts[role]):
            break
        total, names = counts[role].total(), [f"“{name}”" for name in counts[role] if name]
        where = f"{listed(names)}: " if names else ""
        sentences.append(f"{where}{total:,} {noun if total == 1 else noun + 's'} {role.value}.")
    return sentences


def _role_of(folder: Parts) -> Role | None:
    name = folder[-1].lower() if folder else ""
    for role, words in ROLE_WORDS.items():
        if re.search(rf"(?<![a-z])({words}){FILLER}(?![a-z])", name):
            return role
    return None


def _by_role(counts: dict[Parts, int], parent: Parts) -> dict[Parts, list[Parts]]:
    """The folders under `parent`, by the folder that gives them their role, or else under ()."""
    children: dict[Parts, dict[Parts, int]] = defaultdict(dict)
    for folder, count in counts.items():
        if folder != parent:
            children[folder[: len(parent) + 1]][folder] = count
    groups: dict[Parts, list[Parts]] = defaultdict(list)
    if parent in counts:
        groups[()].append(parent)
    roles, total = {child: _role_of(child) for child in children}, sum(counts.values())
    kinds = set(roles.values())
    for child, below in children.items():
        # A class may be called "train". So a name gives a role only with more evidence.
        among_roles = len(kinds) > 1 and None not in kinds
        holds_classes = list(below) != [child] and (
            roles[child] is not Role.TRAIN or len(kinds) > 2 or sum(below.values()) > total / 2
        )
        is_plain = NO_CLASS.fullmatch(child[-1].lower())
        only_wraps = sum(below.values()) == total
        inner = _by_role(below, child)
        has_roles_inside = len({_role_of(split) for split in inner} - {None}) > 1
        evidence = among_roles or holds_classes or is_plain
        if roles[child] and evidence and not only_wraps and not has_roles_inside:
            inner = {child: list(below)}
        for split, folders in inner.items():
            groups[split] += folders
    return groups


def _final_roles(named: dict[Parts, Role | None], is_test_file: bool) -> dict[Parts, Role]:
    """Folders whose names give no role do the main job, unless another is named for it."""
    main = Role.TEST if is_test_file else Role.TRAIN
    rest = Role.UNUSED if main in named.values() else main
    roles = {split: role or rest for split, role in named.items()}
    if is_test_file:
        return {split: Role.UNUSED if role is Role.TRAIN else role for split, role in roles.items()}
    if Role.TRAIN not in roles.values():
        return {s: Role.TRAIN if role is Role.VALIDATION else role for s, role in roles.items()}
    return roles


def _labels(split: Parts, folders: list[Parts]) -> dict[Parts, str]:
    """The first folder in which the paths differ is the class: those above it only wrap."""
    depth = len(split)
    while (
        any(len(folder) > depth + 1 for folder in folders)
        and len({folder[depth] for folder in folders if len(folder) > depth}) == 1
    ):
        depth += 1
    return {folder: folder[depth] if len(folder) > depth else "" for folder in folders}


def _test_labels(split: Parts, labels: dict[Parts, str], known: dict[str, str]) -> dict[Parts, str]:
    """Folders name classes only if some of them name a class that is trained on."""

    def match(folder: Parts) -> str:
        names = [labels[folder], *folder[len(split) :]]
        return next((known[folded(name)] for name in names if folded(name) in known), "")

    matches = {folder: match(folder) for folder in labels}
    if not any(matches.values()):
        return matches
    return {
        folder: matches[folder] or ("" if folded(label) == UNKNOWN else label)
        for folder, label in labels.items()
    }
