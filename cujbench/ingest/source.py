"""An app's source for a snapshot, without what its authors would not commit."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from pathspec import GitIgnoreSpec

from cujbench.errors import CujbenchError

MAX_FILE_BYTES = 2**20
MAX_SOURCE_BYTES = 256 * 2**20

# Left out whatever a .gitignore says. Matched against the name in lower case.
_NEVER = (
    *(".env", ".env.*", ".env-*", "*.env", ".envrc", ".npmrc", ".netrc", ".pypirc", ".htpasswd"),
    *("*.pem", "*.key", "*.p12", "*.pfx", "id_rsa*", "id_ecdsa*", "id_ed25519*", "*.tfstate"),
    *(".git", ".git-credentials", ".hg", ".svn", ".ssh", ".aws", ".ds_store"),
    *("node_modules", "__pycache__", ".venv", "*.cuj", "*.har"),
)
_Rules = tuple[tuple[Path, GitIgnoreSpec], ...]


def collect_source(
    folder: Path, include: Sequence[str] = (), exclude: Sequence[str] = ()
) -> dict[str, bytes]:
    """The text files below the folder, by relative POSIX path.

    Left out: `.env` and key files, what git ignores, links, and files over 1 MiB. So is what
    `exclude` matches and, if it is given, what `include` does not. Both are as in a .gitignore.
    """
    if not folder.is_dir():
        raise CujbenchError(f"the source {folder} is not a folder")
    root = folder.resolve()
    files, size = {}, 0
    wanted, unwanted = source_patterns(include or ["*"]), source_patterns(exclude)
    for path in _walk(root, _inherited(root), GitIgnoreSpec.from_lines(_NEVER)):
        name = member_name(path, root)
        if unwanted.match_file(name) or not wanted.match_file(name):
            continue
        if path.stat().st_size <= MAX_FILE_BYTES and b"\0" not in (data := path.read_bytes()):
            files[name] = data
            size += len(data)
        if size > MAX_SOURCE_BYTES:
            limit = MAX_SOURCE_BYTES // 2**20
            raise CujbenchError(f"the source {folder} is past the limit of {limit} MiB")
    if include and not files:
        raise CujbenchError(f"no file of the source is left by including {', '.join(include)}")
    return files


def source_patterns(globs: Sequence[str]) -> GitIgnoreSpec:
    """Patterns as in a .gitignore. A shell's leading `./` and Windows's `\\` are understood too."""
    lines = [re.sub(r"^(!?)\./", r"\1/", glob.replace("\\", "/")) for glob in globs]
    if bad := [line for line in lines if not _is_pattern(line)]:
        raise CujbenchError(f"{bad[0]!r} is not a valid pattern of files")
    return GitIgnoreSpec.from_lines(lines)


def member_name(path: Path, root: Path) -> str:
    """The POSIX path from `root`. A byte of it that is not UTF-8 is written as in a URL."""
    name = path.relative_to(root).as_posix()
    return re.sub("[\udc80-\udcff]", lambda byte: f"%{ord(byte[0]) - 0xDC00:02X}", name)


def _walk(folder: Path, rules: _Rules, never: GitIgnoreSpec) -> Iterator[Path]:
    rules += _rules_in(folder)
    for path in sorted(folder.iterdir()):
        name = member_name(path, folder).lower()
        if path.is_symlink() or never.match_file(name) or _ignored(path, rules):
            continue
        if path.is_dir():
            yield from _walk(path, rules, never)
        elif path.is_file():
            yield path


def _inherited(root: Path) -> _Rules:
    """The rules of the repository around the folder, unless they ignore the folder itself."""
    rules: _Rules = ()
    if not (root / ".git").exists():
        for parent in root.parents:
            rules = _rules_in(parent) + rules
            if (parent / ".git").exists():
                return () if _ignored(root, rules) else rules
    return ()


def _rules_in(folder: Path) -> _Rules:
    files = [
        path for path in (folder / ".git/info/exclude", folder / ".gitignore") if path.is_file()
    ]
    texts = [path.read_text(encoding="utf-8-sig", errors="replace") for path in files]
    patterns = (filter(_is_pattern, text.splitlines()) for text in texts)
    return tuple((folder, GitIgnoreSpec.from_lines(lines)) for lines in patterns)


def _is_pattern(line: str) -> bool:
    """Git passes over a line that is no pattern, such as a Windows path that ends in `\\`."""
    try:
        GitIgnoreSpec.from_lines([line])
    except (ValueError, re.error):
        return False
    return True


def _ignored(path: Path, rules: _Rules) -> bool:
    """The nearest file that has a word to say on the path decides."""
    for folder, spec in reversed(rules):
        relative = member_name(path, folder) + ("/" if path.is_dir() else "")
        if (verdict := spec.check_file(relative).include) is not None:
            return verdict
    return False
