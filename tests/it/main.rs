//! Tests of the real command, each in a folder of its own.

mod common;

mod ablate;
mod authoring;
mod explore;
mod finance;
mod models;
mod office;
mod outside;
mod read;
mod reports;
mod review;
mod scoring;
mod snapshots;
mod support;
