/* spelling.c: tells a name from an address that was mistyped, shortened or cut off. */
#include "world/spelling.h"

#include "xdr/strkey.h"

#include <ctype.h>

enum { ADDRESS_LENGTH = 56, MUXED_ADDRESS_LENGTH = 69 };

static bool contains(struct span word, const char *text) {
    for (size_t i = 0; i < word.len; i++)
        if (span_starts_with(span_slice(word, i, word.len), text))
            return true;
    return false;
}

/* The first letter of a strkey is its kind, and leaves only four choices for the second. */
static bool starts_as_strkey(struct span word, const char *kinds) {
    return word.len >= 2 && word.data[0] && strchr(kinds, toupper(word.data[0])) && toupper(word.data[1]) >= 'A' &&
           toupper(word.data[1]) <= 'D';
}

/* Whether an address's start in capitals is no word's: GB..., CD..., or GAXRT... */
static bool is_unpronounceable(struct span word) {
    size_t in_a_row = 0;
    for (size_t i = 0; i < word.len && in_a_row < 3; i++)
        in_a_row = isupper(word.data[i]) && !strchr("AEIOUY", word.data[i]) ? in_a_row + 1 : 0;
    return starts_as_strkey(word, "GC") && (word.data[1] != 'A' || in_a_row == 3);
}

/* Whether the word is more like a piece of a strkey than a name. The more signs of one it has, the shorter it may be:
 * GA5Z and GDRX are pieces, and CAROL and CAROL2 are names. */
static bool is_piece_of_strkey(struct span word) {
    bool has_upper = false, has_lower = false, has_inner_digit = false;
    for (size_t i = 0; i < word.len; i++) {
        uint8_t letter = word.data[i];
        if (!isalpha(letter) && (letter < '2' || letter > '7'))
            return false;
        has_upper |= isupper(letter) != 0;
        has_lower |= islower(letter) != 0;
        has_inner_digit |= i && isalpha(letter) && isdigit(word.data[i - 1]);
    }
    bool starts = starts_as_strkey(word, "GCMS");
    if (has_lower)
        return !has_upper && starts && has_inner_digit && word.len >= 16;
    return word.len >= (!starts ? 16U : has_inner_digit || is_unpronounceable(word) ? 4U : 8U);
}

static bool refuse_piece(struct span word, struct error *error) {
    if (starts_as_strkey(word, "S"))
        return error_set(error, "that looks like a secret key; give the account's address, which needs no key");
    size_t whole = toupper(word.data[0]) == 'M' ? MUXED_ADDRESS_LENGTH : ADDRESS_LENGTH;
    struct span shown = span_slice(word, 0, MIN(word.len, 80));
    if (word.len == whole)
        return error_set(error, "`%.*s` is not a valid address: a character of it is wrong", SPAN_ARGS(shown));
    if (word.len > whole)
        return error_set(error, "`%.*s` is not a valid address: it has %zu characters, and not %zu", SPAN_ARGS(shown),
                         word.len, whole);
    return error_set(error,
                     "`%.*s` is not a valid address: it is cut off, with %zu characters of %zu; give all of it, or "
                     "write a name in lower case",
                     SPAN_ARGS(shown), word.len, whole);
}

bool spelling_check(struct span name, struct error *error) {
    /* Something this long that starts as a strkey does is a damaged one. */
    bool damaged = name.len >= 40 && strchr("GCMSgcm", name.data[0]);
    if (damaged && name.data[0] == 'S')
        return error_set(error, "that looks like a secret key; give the account's address, which needs no key");
    if (strkey_resembles(name))
        return refuse_piece(name, error);
    if (contains(name, "..") || contains(name, "\u2026"))
        return error_set(error, "`%.*s` is a shortened address; give all of it, as --format json has it",
                         SPAN_ARGS(span_slice(name, 0, MIN(name.len, 80))));
    if (name.len >= 40 && contains(name, " ")) /* it may be a seed phrase with a slip in it */
        return error_set(error, "an address or a name is one word, and this has several");
    bool valid = name.len && name.len <= NAME_MAX_LENGTH && isalpha(name.data[0]) && !damaged;
    for (size_t i = 0; valid && i < name.len; i++)
        valid = isalnum(name.data[i]) || name.data[i] == '_' || name.data[i] == '-' || name.data[i] == '.';
    return valid || error_set(error,
                              "`%.*s` is neither an address (56 characters, from G or C) nor a name (a letter, then up "
                              "to %d letters, digits, _, - or .)",
                              SPAN_ARGS(span_slice(name, 0, MIN(name.len, 80))), NAME_MAX_LENGTH - 1);
}

bool spelling_check_unknown(struct span name, struct error *error) {
    return !is_piece_of_strkey(name) || refuse_piece(name, error);
}
