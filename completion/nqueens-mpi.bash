# Bash completion for nqueens-mpi.
# shellcheck shell=bash

_nqueens_mpi_offer() {
    mapfile -t COMPREPLY < <(compgen "$@" -- "$current")
}

_nqueens_mpi_offer_paths() {
    compopt -o filenames 2>/dev/null
    _nqueens_mpi_offer "$1"
}

# The program's help lists the methods and kernels that it has, on one line or several.
_nqueens_mpi_offer_listed() {
    _nqueens_mpi_offer -W "$("${COMP_WORDS[0]/#\~/$HOME}" --help 2>/dev/null |
        awk -v option="$1" '/^ *-/ { listed = $1 == option; $1 = $2 = "" }
            listed { for (i = 1; i <= NF; i++) if ($i != "or") print $i }' | tr -d ,)"
}

_nqueens_mpi() {
    local commands="count list solve check estimate status merge audit publish confirm scale burn-in"
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} command='' word
    # Bash splits --option=value into three words.
    if [[ $current == = ]]; then
        current=''
    elif [[ $previous == = ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        if [[ -z $command && " $commands " == *" $word "* ]]; then command=$word; fi
    done

    local options="--output --progress --quiet --job --dry-run --mpi --no-mpi --help --version"
    local records="--json --csv" engine="--kernel --memory"
    local squares="--board --diagonals --queen --queen-mark --block --one-based"
    local search="$engine $squares --method --depth --no-symmetry --time-limit"
    case ${command:-count} in
    count) options+=" $records $search --report --tasks --schedule --unique --symmetric --journal --shard --distrust --board-time-limit" ;;
    list) options+=" $search --unique --format --limit" ;;
    solve) options+=" $records $search --format --journal --report --seed --board-time-limit" ;;
    check) options+=" $squares --unique --complete --size --from --limit --json" ;;
    estimate) options+=" $records $search --cores --seed --fraction --solutions-only" ;;
    status) options+=" $records" ;;
    merge) options+=" $records --unique --distrust" ;;
    audit) options+=" $records $engine --time-limit --fraction --seed --journal --shard" ;;
    confirm) options+=" $records $engine --time-limit --fraction --part --seed --journal --size --shard" ;;
    scale) options+=" $records $search --report --schedule --repeat" ;;
    burn-in) options+=" $records $engine --duration --slow --seed" ;;
    esac

    COMPREPLY=()
    case $previous in
    --method | --kernel) _nqueens_mpi_offer_listed "$previous" ;;
    --symmetric) _nqueens_mpi_offer -W "half quarter" ;;
    --from) _nqueens_mpi_offer -W "columns pairs grid" ;;
    --progress) _nqueens_mpi_offer -W "auto bar lines none" ;;
    --schedule) _nqueens_mpi_offer -W "dynamic block cyclic" ;;
    --format) _nqueens_mpi_offer -W "columns board json csv algebraic svg tutorial" ;;
    -o | --output | --report | --tasks | --board) _nqueens_mpi_offer_paths -f ;;
    --journal) _nqueens_mpi_offer_paths -d ;;
    -k | --depth | -n | --size | --memory | --time-limit | --board-time-limit | --shard | --distrust | --fraction) ;;
    --part | --cores | --seed | --limit | --diagonals | --queen | --block | --duration | --slow) ;;
    --repeat | --queen-mark) ;;
    *)
        case $current:$command in
        -*) _nqueens_mpi_offer -W "$options" ;;
        *:) _nqueens_mpi_offer -W "$commands" ;;
        *:check | *:confirm) _nqueens_mpi_offer_paths -f ;;
        *:status | *:merge | *:audit | *:publish) _nqueens_mpi_offer_paths -d ;;
        esac
        ;;
    esac
}

complete -F _nqueens_mpi nqueens-mpi
