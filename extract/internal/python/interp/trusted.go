package interp

import "strings"

// This file holds all that is trusted by its name. docs/python.md lists the same.

func isAmong(word, words string) bool {
	for other := range strings.SplitSeq(words, " ") {
		if other == word {
			return true
		}
	}
	return false
}

// isLogging reports whether a call only writes a log: it changes nothing, runs no callback and does not throw.
func isLogging(pkg, name string) bool {
	return isAmong(pkg, "logging loguru structlog warnings rich traceback") ||
		isAmong(name, "debug info warn warning error exception critical log print echo secho get_logger getLogger")
}

// isPureMethod reports whether a method of an unknown is one of those of strings and dicts that change nothing.
func isPureMethod(name string) bool {
	return isAmong(name, "lower upper strip lstrip rstrip split rsplit splitlines startswith endswith replace join format "+
		"encode decode title capitalize isdigit keys values items get copy count")
}

// keepsReceiver reports whether a method is taken to leave its receiver as it is.
func keepsReceiver(name string) bool {
	return strings.HasPrefix(name, "is_") || strings.HasPrefix(name, "get_") || strings.HasPrefix(name, "has_") || strings.HasPrefix(name, "to_")
}

// changesArguments reports whether a module of the standard library may change what it is given. The others do not.
func changesArguments(pkg string) bool {
	return isAmong(pkg, "random heapq bisect operator unittest runpy ctypes")
}

// sharesArguments reports whether a module of the standard library may give back what it is given.
func sharesArguments(pkg string) bool {
	return isAmong(pkg, "itertools functools collections weakref types typing queue contextvars copy inspect")
}

// keepsSignature reports whether a decorator from an installed package leaves a function's name, text and parameters as they are.
func keepsSignature(origin, pkg string) bool {
	return isAmong(pkg, "tenacity backoff retry retrying stamina cachetools aiocache async_lru ratelimit beartype typeguard "+
		"opentelemetry logfire sentry_sdk langsmith langfuse ddtrace deprecated") || strings.HasPrefix(origin, "loguru.logger.catch")
}
