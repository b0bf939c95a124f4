/* un: a client for the unsandbox.com code-execution service that never allocates or blocks.
 *
 * A call such as un_execute starts an operation and returns UN_PENDING, or an error if it cannot.
 * un_step advances it; un_wait runs it to its end. What a call is given, ids apart, is borrowed
 * until that end and must not change. One client runs one call at a time, on one thread. */
#ifndef UN_UN_H
#define UN_UN_H

#include <un/account.h>
#include <un/client.h>
#include <un/image.h>
#include <un/job.h>
#include <un/language.h>
#include <un/logs.h>
#include <un/service.h>
#include <un/session.h>
#include <un/shell.h>
#include <un/snapshot.h>

#endif
