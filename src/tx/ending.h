/* ending.h: how the network ends a transaction. */
#pragma once

/* But for the last, the values are InvokeHostFunctionResultCode's, negated. */
enum ending {
    ENDING_SUCCESS,
    ENDING_MALFORMED,
    ENDING_TRAPPED,
    ENDING_RESOURCE_LIMIT_EXCEEDED,
    ENDING_ENTRY_ARCHIVED,
    ENDING_INSUFFICIENT_REFUNDABLE_FEE,
    ENDING_NOT_RUN, /* the transaction failed before its operation */
};
