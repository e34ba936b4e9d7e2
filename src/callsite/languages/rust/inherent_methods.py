"""The names of the inherent methods of the standard strings, slices, collections, numbers, paths and wrappers."""

import re

_FAMILIES = (
    r"(as|into|checked|wrapping|saturating|overflowing|unchecked|leading|trailing|rotate|sort|r?split|trim|strip"
    r"|r?chunks|binary_search|dedup|shrink_to|try_reserve|unwrap|swap|copy|make_ascii|to_ascii|is_ascii)(_\w+)?"
    r"|(get|first|last|iter|values|front|back|range|retain|peek)(_mut|_unchecked|_key_value|_or_insert\w*)?"
    r"|(push|pop)(_str|_front|_back|_first|_last|_if)?|map(_or|_or_else|_err)?|to_[bln]e(_bytes)?"
    r"|to_(vec|str|lowercase|uppercase|digit|bits|degrees|radians|path_buf|string_lossy)"
    r"|is_(empty|some|none|ok|err|nan|finite|infinite|positive|negative|sorted|alphabetic|alphanumeric|numeric|digit"
    r"|lowercase|uppercase|whitespace|control|char_boundary|subset|superset|disjoint|dir|file|absolute|relative|zero"
    r"|power_of_two)(_and|_or)?"
)
_WORDS = (
    "abs abs_diff ancestors and and_then append borrow borrow_mut bytes canonicalize capacity cbrt ceil char_indices "
    "chars clamp clear cloned components concat contains contains_key copied cos count_ones count_zeros difference "
    "display div_ceil div_euclid drain elapsed ends_with entry eq_ignore_ascii_case err exists exp expect expect_err "
    "extend_from_slice extension file_name file_stem fill fill_with filter find flatten floor fract hasher hypot ilog2 "
    "ilog10 insert insert_str inspect intersection isqrt join keys leak len lines ln lock log log2 log10 match_indices "
    "matches max metadata min next_power_of_two ok ok_or ok_or_else or or_else parent parse partition_point pow powf "
    "powi read recip rem_euclid remove remove_entry repeat replace replace_range replacen reserve reserve_exact resize "
    "resize_with reverse rfind round set set_len signum sin splice splitn sqrt starts_with take tan then then_some "
    "transpose trunc truncate union windows with_extension write xor zip"
)
INHERENT_METHODS = re.compile("|".join([_FAMILIES, *_WORDS.split()]))
