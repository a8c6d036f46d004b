"""An arena folder as static pages that work offline. Start at `building.build_site`."""
