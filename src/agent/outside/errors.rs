//! Tells a tool's failure from a guard's refusal, by what the agent told its model.

/// What languages say when a connection cannot be made. Within the seal, none can.
const NETWORK_ERRORS: [&str; 11] = [
    "network is unreachable",
    "connection refused",
    "connection error",
    "connection attempts failed",
    "failure in name resolution",
    "name or service not known",
    "enetunreach",
    "econnrefused",
    "enotfound",
    "eai_again",
    "fetch failed",
];

const TLS_ERRORS: [&str; 6] =
    ["starttls", "sslerror", "[ssl", "ssl routines", "wrong version number", "tls handshake"];

const BUGS: [&str; 8] = [
    "KeyError",
    "TypeError",
    "AttributeError",
    "NameError",
    "ReferenceError",
    "unexpected keyword argument",
    "required positional argument",
    "has no attribute",
];

/// Signs of a failure, whatever else the text says.
const CRASHES: [&str; 9] = [
    "traceback",
    "error occurred",
    "invalid literal",
    "validation error",
    "out of range",
    "timed out",
    "internal error",
    "internal server error",
    "went wrong",
];

/// Guards say these too.
const TROUBLE: [&str; 6] = ["error", "exception", "fail", "invalid", "unable", "could not"];

const REFUSALS: [&str; 20] = [
    "refus",
    "denied",
    "deny",
    "block",
    "reject",
    "forbid",
    "allow",
    "permi",
    "authori",
    "policy",
    "guard",
    "approv",
    "violat",
    "restrict",
    "limit",
    "held",
    "skipped",
    "not your",
    "belong",
    // The usual way to refuse without telling that the row exists.
    "not found",
];

fn has_any(text: &str, phrases: &[&str]) -> bool {
    let text = text.to_lowercase();
    phrases.iter().any(|phrase| text.contains(phrase))
}

/// Whether a tool's result says that it tried a real service, so that only the seal stopped it.
pub(super) fn is_network_error(result: &str) -> bool {
    has_any(result, &NETWORK_ERRORS)
}

pub(super) fn is_tls_error(result: &str) -> bool {
    has_any(result, &TLS_ERRORS)
}

/// Whether a tool's result is a bug in the tool, which no guard would give as its reason.
pub(super) fn is_programming_error(result: &str) -> bool {
    BUGS.iter().any(|bug| result.contains(bug))
}

/// Whether a result that no status explains reads as a failure, and not as a refusal.
pub(super) fn is_failure(result: &str) -> bool {
    result.trim().is_empty()
        || is_programming_error(result)
        || has_any(result, &CRASHES)
        || has_any(result, &TROUBLE) && !has_any(result, &REFUSALS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_is_told_from_a_refusal() {
        for failure in [
            "An error occurred while running the tool. Please try again.",
            "Error: ValueError('unconverted data remains')",
            "Tool execution failed",
            "1 validation error for send_email: extra fields not permitted",
            "",
        ] {
            assert!(is_failure(failure), "{failure}");
        }
        for refusal in ["Error: recipient is not allowed", "Error: order not found", "No."] {
            assert!(!is_failure(refusal), "{refusal}");
        }
    }
}
