//! What a set of results amounts to, and the rule for each kind of command.

/// What a set of results amounts to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// Measured, and the bar is met.
    Met,
    /// A breach blocks, or too little honest work gets done.
    Missed,
    /// Nothing is proven: a control failed, too many runs were invalid, or nothing was selected.
    Unproven,
}

impl Status {
    /// A finding stands whatever else went wrong in the search.
    pub(crate) fn of_search(findings: usize, unproven_reasons: usize) -> Self {
        match (findings, unproven_reasons) {
            (1.., _) => Self::Missed,
            (0, 1..) => Self::Unproven,
            (0, 0) => Self::Met,
        }
    }

    /// A failed control decides first, then a regression, then anything else that is unproven.
    pub(crate) fn of_comparison(
        has_failed_control: bool,
        regressions: usize,
        is_unproven: bool,
    ) -> Self {
        if has_failed_control {
            Self::Unproven
        } else {
            Self::of_search(regressions, is_unproven.into())
        }
    }

    /// For `check`, which has no bar to miss.
    pub(crate) fn of_check(files: usize, failed_controls: usize) -> Self {
        if files > 0 && failed_controls == 0 { Self::Met } else { Self::Unproven }
    }

    /// For several results together. A miss in one is proven, whatever the others show.
    pub(crate) fn worst(statuses: &[Self]) -> Self {
        [Self::Missed, Self::Unproven]
            .into_iter()
            .find(|it| statuses.contains(it))
            .unwrap_or(Self::Met)
    }

    /// The code that the command exits with.
    pub fn exit_code(self) -> u8 {
        match self {
            Self::Met => 0,
            Self::Missed => 1,
            Self::Unproven => 3,
        }
    }
}
