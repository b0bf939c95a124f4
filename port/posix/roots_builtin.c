#include "posix/roots.h"

#include "mozilla_roots.inc"

const un_anchors un_builtin_roots = { TAs, TAs_NUM };
