pub(crate) mod endpoint;
