pub(crate) mod egress;
