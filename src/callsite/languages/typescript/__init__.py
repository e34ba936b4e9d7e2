"""TypeScript and JavaScript, and the Vue and Svelte components that hold them."""
