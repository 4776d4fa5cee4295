import { LoaderCircle } from 'lucide-react';
import './display.css';

/** Without a label, screen readers skip it. */
export const Spinner = ({ label, size }: { label?: string; size?: number }) => (
  <LoaderCircle className="spinner" size={size} {...(label && { role: 'img', 'aria-label': label })} />
);
