"""The parts that several tools share: gizmo handles, constrained drags and box selection."""
