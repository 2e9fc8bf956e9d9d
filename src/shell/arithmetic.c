/* arithmetic.c: a recursive-descent evaluator. */
#include "shell/arithmetic.h"

#include <ctype.h>

typedef __int128 wide;

struct calculator {
    const char *next;
    const struct variables *variables;
    unsigned depth;
    struct error *error;
};

static bool take(struct calculator *calculator, char symbol) {
    calculator->next += strspn(calculator->next, " \t");
    bool found = *calculator->next == symbol;
    calculator->next += found;
    return found;
}

static bool refuse(struct calculator *calculator, const char *wanted) {
    return error_set(calculator->error, "$(( )) wants %s at `%.20s`", wanted, calculator->next);
}

static bool overflow(struct calculator *calculator) {
    return error_set(calculator->error, "$(( )) passes the range of a 128-bit integer");
}

/* Reads an optional minus and then digits, for as long as they fit. */
static const char *read_integer(const char *text, wide *value) {
    int sign = text[0] == '-' && isdigit((uint8_t)text[1]) ? -1 : 1;
    const char *at = text + (sign < 0);
    for (*value = 0; isdigit((uint8_t)*at); at += 1 + (at[1] == '_' && isdigit((uint8_t)at[2])))
        if (__builtin_mul_overflow(*value, 10, value) || __builtin_add_overflow(*value, sign * (*at - '0'), value))
            return NULL;
    return at;
}

static bool read_variable(struct calculator *calculator, wide *value) {
    bool braced = take(calculator, '$') && take(calculator, '{');
    struct span name = span_make(calculator->next, word_name_length(calculator->next));
    calculator->next += name.len;
    if (!name.len || (braced && !take(calculator, '}')))
        return refuse(calculator, "a number or a variable");
    struct buf text = {0};
    bool ok = calculator->variables->append(calculator->variables->data, name, &text, calculator->error);
    const char *end = read_integer(buf_text(&text), value);
    if (ok && (!end || *end || !text.len))
        ok = error_set(calculator->error, "$%.*s is `%.80s`, which is not a 128-bit integer", SPAN_ARGS(name),
                       buf_text(&text));
    buf_free(&text);
    return ok;
}

static bool read_sum(struct calculator *calculator, wide *sum);

static bool read_operand(struct calculator *calculator, wide *value) {
    if (take(calculator, '(')) {
        if (++calculator->depth > WORD_MAX_PARENTHESES)
            return error_set(calculator->error, "$(( )) nests more than %d deep", WORD_MAX_PARENTHESES);
        bool ok = read_sum(calculator, value) && (take(calculator, ')') || refuse(calculator, "+, -, * or )"));
        calculator->depth--;
        return ok;
    }
    if (!isdigit((uint8_t)*calculator->next))
        return read_variable(calculator, value);
    calculator->next = read_integer(calculator->next, value);
    return calculator->next || overflow(calculator);
}

static bool read_product(struct calculator *calculator, wide *product) {
    *product = 1;
    do {
        wide factor;
        int sign = take(calculator, '-') ? -1 : 1;
        if (!read_operand(calculator, &factor))
            return false;
        if (__builtin_mul_overflow(factor, sign, &factor) || __builtin_mul_overflow(*product, factor, product))
            return overflow(calculator);
    } while (take(calculator, '*'));
    return true;
}

static bool read_sum(struct calculator *calculator, wide *sum) {
    *sum = 0;
    bool subtract = false;
    do {
        wide term;
        if (!read_product(calculator, &term))
            return false;
        if (subtract ? __builtin_sub_overflow(*sum, term, sum) : __builtin_add_overflow(*sum, term, sum))
            return overflow(calculator);
        subtract = take(calculator, '-');
    } while (subtract || take(calculator, '+'));
    return true;
}

static void put_digits(struct buf *out, unsigned __int128 value) {
    if (value >= 10)
        put_digits(out, value / 10);
    buf_put_byte(out, '0' + value % 10);
}

bool arithmetic_expand(const char **text, const struct variables *variables, struct buf *out, struct error *error) {
    struct calculator calculator = {*text, variables, 0, error};
    wide sum;
    if (!read_sum(&calculator, &sum))
        return false;
    if (!take(&calculator, ')') || *calculator.next != ')')
        return refuse(&calculator, "+, -, * or ))");
    *text = calculator.next + 1;
    if (sum < 0)
        buf_put_byte(out, '-');
    put_digits(out, sum < 0 ? -(unsigned __int128)sum : (unsigned __int128)sum);
    return true;
}
