"""`callsite completion`."""

from __future__ import annotations

from typing import TypedDict

from callsite.operations.declaration import Argument, operation
from callsite.operations.session import Session

# Each script hands the words so far to `callsite __complete`, so none of them goes out of date.
SCRIPTS = {
    "bash": """\
_callsite() {
    local words line=${COMP_LINE:0:COMP_POINT}
    read -ra words <<< "$line"
    [[ $line == *' ' ]] && words+=("")
    local current=${words[${#words[@]}-1]} IFS=$'\\n'
    COMPREPLY=($(callsite __complete "${words[@]:1}" 2>/dev/null))
    # Bash replaces only what follows the last colon.
    COMPREPLY=("${COMPREPLY[@]#"${current%"${current##*:}"}"}")
}
complete -o default -F _callsite callsite
""",
    "zsh": """\
_callsite() {
    local -a found
    found=(${(f)"$(callsite __complete "${(@)words[2,CURRENT]}" 2>/dev/null)"})
    compadd -a found || _files
}
compdef _callsite callsite
""",
    "fish": """\
complete -c callsite -a '(callsite __complete (commandline -opc)[2..] (commandline -ct)"" 2>/dev/null)'
""",
}


class Script(TypedDict):
    script: str


@operation(
    "completion",
    arguments={"shell": Argument("The shell to complete in.", choices=tuple(SCRIPTS))},
    text=lambda answer: str(answer["script"]).splitlines(),
    scope=(),
)
def completion(session: Session, shell: str) -> Script:
    """Print the script that completes commands, flags and symbol names in a shell.

    Put `eval "$(callsite completion bash)"` in `~/.bashrc`, the same with `zsh` after `compinit` in `~/.zshrc`, or
    `callsite completion fish | source` in `config.fish`.
    """
    return {"script": SCRIPTS[shell]}
