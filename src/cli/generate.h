/* generate.h: what --generate prints, made from the tables of options.h. */
#pragma once

#include "base/buf.h"

void man_put(struct buf *out);

void completion_put_bash(struct buf *out);
void completion_put_zsh(struct buf *out);
void completion_put_fish(struct buf *out);
