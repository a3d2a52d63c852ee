//! Every end-to-end test, in one binary so that it is linked once.

mod apps;
mod desk;
mod hostile;
mod inbox;
mod manual;
mod qa;
mod review;
mod topics;
mod upkeep;
mod window;
