//! What the specification describes, validated and stored. Runs on the threads that call the API.
