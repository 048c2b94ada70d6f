pub(crate) mod carrier;
